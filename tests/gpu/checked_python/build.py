"""The checked layer for Python against PyTorch on the CPU, and its examples."""

import shutil

from tests.support import ROOT


def build(folder):
    shutil.copytree(ROOT / "examples/python", folder / "examples", dirs_exist_ok=True)
