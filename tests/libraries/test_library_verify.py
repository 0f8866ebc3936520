"""`verify` passes for each library and language, with the real library's exports."""

import re
from pathlib import Path

import pytest

from tests.libraries.cuda_releases import CUDA_12, CUDA_13, library_folder
from tests.support import cudnngen


def verify(folder, name, version, *source, cwd):
    real = library_folder(name, version)
    # The installed cuBLAS would bring its own cuBLASLt, which is of another release.
    env = {"CUBLAS_LIBRARY": real, f"{name.upper()}_LIBRARY": real}
    report = cudnngen("verify", folder, *source, cwd=cwd, env=env)
    loaded = Path(re.search("exports are those of (.*)", report.stdout)[1])
    assert loaded.samefile(real / loaded.name)
    assert "warning" not in report.stderr


@pytest.mark.parametrize("name", CUDA_13)
def test_cuda_13(needs, project, name, language):
    needs("cudart" if name == "cudart" else "everything")
    verify(f"generated/{name}/{language}", name, CUDA_13[name], cwd=project)


@pytest.mark.parametrize("name", CUDA_12)
def test_cuda_12(needs, name, language, tmp_path):
    needs("everything")
    source = ("--release", f"{name}:{CUDA_12[name]}")
    cudnngen(language, *source, "--no-docs", "-o", tmp_path)
    verify(tmp_path, name, CUDA_12[name], *source, cwd=tmp_path)
