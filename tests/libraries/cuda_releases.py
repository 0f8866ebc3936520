"""The releases of CUDA's libraries that the tests use, and their real files."""

from importlib.metadata import distribution

from cudnngen.sources import download
from cudnngen.sources.libraries import Library
from tests.support.graphs import driver_folder, fetched

CUDA_13 = {
    "cudart": "13.0.96",
    "cuda": "13.0.96",
    "nvrtc": "13.0.88",
    "cublas": "13.1.0.3",
    "cublaslt": "13.1.0.3",
    "nccl": "2.28.9",
}
CUDA_12 = {
    "cudart": "12.9.79",
    "cuda": "12.9.79",
    "nvrtc": "12.9.86",
    "cublas": "12.9.1.4",
    "cublaslt": "12.9.1.4",
    "nccl": "2.21.5",
}
SMALL = ("cudart", "cuda")  # The others' wheels are large, and need --libraries.


def library_folder(name, version):
    """The folder of the real library, as its wheel has it."""
    if name == "cuda":
        return driver_folder()
    library = Library.named(name)
    wheel = library.profile.wheels[version == CUDA_12[name]]
    root = library.layout.root_in(wheel).removesuffix("/include")
    if (name, version) == ("cudart", distribution("nvidia-cuda-runtime").version):
        return distribution(wheel).locate_file(f"{root}/lib")

    def unpack(entry, scratch):
        download.extract_wheel(f"{wheel}=={version}", root, ["lib"], entry, scratch)

    return fetched(f"{wheel}-{version}", unpack) / "lib"
