from pathlib import Path

from tests.gpu import programs
from tests.support import run
from tests.support.graphs import DEVICE, plan_environment

HERE = Path(__file__).parent


def build(folder):
    """The programs, and a plan that one of them compiles here, with no GPU."""
    plans = (HERE / "plans.rs").read_text()
    programs.add_rust(folder, "attention", "fused_graph", plans=plans)
    environment = plan_environment() | {"CUDA_VISIBLE_DEVICES": ""}
    saved = run(folder / "plans", "save", DEVICE, env=environment).stdout
    (folder / "attention.json").write_text(saved)
