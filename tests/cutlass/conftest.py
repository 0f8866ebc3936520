import os

import pytest


@pytest.fixture(scope="session")
def host_only(tmp_path_factory):
    """The environment of a build without nvcc. All builds share their objects."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    return {
        "CUTLASS_BUILD_CACHE": shared / "cutlass-objects",
        "CUTLASS_NVCC": "none",
        **dict.fromkeys(["CUTLASS_KERNELS", "CUTLASS_NVCC_ARCHS", "CUTLASS_LIBRARY"]),
    }
