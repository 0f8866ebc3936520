"""The releases whose roles are reviewed."""

from importlib.metadata import distribution
from pathlib import Path

from tests.libraries.cuda_releases import CUDA_12, CUDA_13

INCLUDE = Path(distribution("nvidia-cuda-runtime").locate_file("nvidia/cu13/include"))
# cuDNN's wheel brings these, so an ordinary run reads them without a download.
INSTALLED = {"nvrtc": "nvrtc.h", "cublas": "cublas_v2.h", "cublaslt": "cublasLt.h"}
PINNED = [*CUDA_13.items(), *CUDA_12.items()]
REVIEWED = [*PINNED, *((name, "installed") for name in INSTALLED)]


def installed(name):
    """The source options for an installed header."""
    header = INCLUDE / INSTALLED[name]
    return {"header": header, "profile": Path(name), "include_dir": (INCLUDE,)}
