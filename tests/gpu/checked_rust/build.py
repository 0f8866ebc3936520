from pathlib import Path

from tests.gpu import programs
from tests.support import PINNED, careless

HERE = Path(__file__).parent


def build(folder):
    crate = programs.examples() / "generated/cudnn/rust/checked"
    sources = {each.stem: each.read_text() for each in HERE.glob("*.rs")}
    sources["careless"] = careless.source(PINNED, crate)
    programs.add_rust(folder, "convolution", **sources)
