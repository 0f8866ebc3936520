from pathlib import Path

from tests.gpu import programs
from tests.support import PINNED, careless

HERE = Path(__file__).parent


def build(folder):
    sources = {each.stem: each.read_text() for each in HERE.glob("*.rs")}
    sources["careless"] = careless.source(PINNED, programs.crates()[0] / "checked")
    programs.add_rust_examples(folder, ["convolution"], sources)
