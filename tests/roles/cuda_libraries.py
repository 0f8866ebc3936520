"""The releases whose roles are reviewed."""

from importlib.metadata import distribution
from pathlib import Path

from cudnngen.plans.notes import duties
from tests.libraries.cuda_releases import CUDA_12, CUDA_13

INCLUDE = Path(distribution("nvidia-cuda-runtime").locate_file("nvidia/cu13/include"))
# cuDNN's wheel brings these, so an ordinary run reads them without a download.
INSTALLED = {"nvrtc": "nvrtc.h", "cublas": "cublas_v2.h", "cublaslt": "cublasLt.h"}
PINNED = [*CUDA_13.items(), *CUDA_12.items()]
NEWEST = {"cudart": "13.5.76", "cuda": "13.5.76", "nccl": "2.32.7"}
REVIEWED = [*PINNED, *NEWEST.items(), *((name, "installed") for name in INSTALLED)]


def is_safe(call, checked):
    return not duties(call, {e.name: e.name.snake for e in call.arguments}, checked)


def installed(name):
    """The source options for an installed header."""
    header = INCLUDE / INSTALLED[name]
    return {"header": header, "profile": Path(name), "include_dir": (INCLUDE,)}
