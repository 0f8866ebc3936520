"""The checked layers of CUDA's other libraries, from Python, against NumPy."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.libraries.cuda_releases import CUDA_13
from tests.support import cudnngen

NEEDS = ["numpy"]


def build(folder):
    releases = json.dumps([f"{name}:{version}" for name, version in CUDA_13.items()])
    table = f'releases = {releases}\ntargets = ["python"]\nno-docs = true\n'
    with TemporaryDirectory() as project:
        Path(project, "cudnngen.toml").write_text(f"format = 1\n[[bindings]]\n{table}")
        cudnngen("generate", cwd=project)
        for package in Path(project).glob("generated/*/python/*_sys"):
            shutil.copytree(package, folder / package.name, dirs_exist_ok=True)
