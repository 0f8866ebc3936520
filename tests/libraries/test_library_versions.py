"""Each library's bindings load the right major version, and refuse the others."""

import os
import sys

import pytest

from cudnngen.ir import Api
from cudnngen.profiles import profile_named
from cudnngen.targets.library import Library
from tests.libraries.cuda_releases import CUDA_12, CUDA_13, library_folder
from tests.loading.copies import placed
from tests.support import build_library

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are ELF's names")


def load(probe, name, place):
    return probe("load", name, **{f"{name.upper()}_LIBRARY": place})


def mock(folder, stem, function, number, status=0):
    source = folder / "mock.c"
    source.write_text(f"int {function}(int *n) {{ *n = {number}; return {status}; }}")
    return build_library(folder, stem, source)


@pytest.mark.parametrize("name", CUDA_13)
def test_the_real_library_loads(needs, name, probe):
    needs(name)
    assert load(probe, name, library_folder(name, CUDA_13[name])) == "loaded"


@pytest.mark.parametrize(
    ("name", "stem", "found"),
    [
        ("cudart", "cudart", "CUDA Runtime 12.9.0"),
        ("nvrtc", "nvrtc", "NVRTC 12.9.0"),
        ("cublas", "cublas", "cuBLAS 12.9.1"),
        ("cublaslt", "cublasLt", "cuBLASLt 12.9.1"),
    ],
)
def test_cuda_12_is_refused(needs, name, stem, found, probe, tmp_path):
    needs(name)
    folder = library_folder(name, CUDA_12[name])
    title = found.rpartition(" ")[0]
    refusal = f", but these bindings are for {title} 13."
    assert f"is {title} 12{refusal}" in load(probe, name, folder)
    # Under a name without a version, only the library itself can say which it is.
    for file in folder.glob("*.so.12"):
        placed(file, tmp_path)
    os.rename(tmp_path / f"lib{stem}.so.12", tmp_path / f"lib{stem}.so")
    assert f"is {found}{refusal}" in load(probe, name, tmp_path)


@pytest.mark.parametrize(
    ("number", "answer"),
    [(2804, "loaded"), (23207, "loaded"), (30100, "is NCCL 3.1.0, but these")],
)
def test_nccl_packs_its_version_in_two_ways(needs, number, answer, probe, tmp_path):
    needs("nccl")
    library = mock(tmp_path, "nccl", "ncclGetVersion", number)
    assert answer in load(probe, "nccl", library)


@pytest.mark.parametrize(
    ("number", "status", "answer"),
    [
        (12090, 0, "is CUDA Driver 12.9.0, but these bindings need 13.0.0 or later"),
        (13000, 0, "loaded"),
        (14020, 0, "loaded"),
        (0, 34, "loaded"),  # The toolkit's stub cannot say.
    ],
)
def test_the_driver_serves_older_bindings(number, status, answer, probe, tmp_path):
    library = mock(tmp_path, "cuda", "cuDriverGetVersion", number, status)
    real = library.rename(tmp_path / "libcuda.so.580.65.06")
    (tmp_path / "libcuda.so.1").symlink_to(real)
    assert answer in load(probe, "cuda", tmp_path)


def test_nvrtc_finds_its_builtins(needs, probe):
    """This release has no path of its own to them."""
    needs("nvrtc")
    folder = library_folder("nvrtc", CUDA_13["nvrtc"])
    assert probe("compile", NVRTC_LIBRARY=folder) == "0"


@pytest.mark.parametrize(
    ("name", "library", "stem", "version"),
    [
        ("cudart", "cudart", "cudart", "13"),
        ("cuda", "libcuda.so.1", "nvcuda", None),
        ("cuda", "other", "other", "13"),
        ("nvrtc", "nvrtc", "nvrtc", "130.0"),
        ("cublaslt", "cublasLt", "cublasLt", "13"),
    ],
)
def test_names_on_windows(name, library, stem, version):
    api = Api(name=name, library=library, version=(13, 1, 0))
    facts = Library.of(api, profile_named(name))
    assert (facts.dll_stem, facts.dll_version) == (stem, version)
