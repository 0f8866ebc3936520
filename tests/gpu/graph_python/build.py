"""The graph layer for Python against PyTorch, with plans that are built with no GPU."""

import shutil
import sys

from tests.support import ROOT, run
from tests.support.graphs import DEVICE, plan_environment

NEEDS = ("torch",)


def build(folder):
    shutil.copytree(ROOT / "examples/python", folder / "examples", dirs_exist_ok=True)
    shutil.copy(DEVICE, folder / "device.json")
    environment = plan_environment() | {
        "PYTHONPATH": folder.parent / "cudnn",
        "CUDA_VISIBLE_DEVICES": "",
    }
    run(sys.executable, folder / "plans_for_elsewhere.py", folder, env=environment)
