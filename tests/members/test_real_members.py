"""NCCL's configuration and Hopper's tensor maps, from NVIDIA's own headers."""

import ctypes

from tests.support.python import generate, import_package


def test_nccl_is_configured_as_in_c(tmp_path):
    generate(tmp_path, "--release", "nccl:2.28.9", "--no-docs")
    nccl = import_package(tmp_path, "nccl_sys")
    config = nccl.NCCL_CONFIG_INITIALIZER()
    assert (config.size, config.magic) == (ctypes.sizeof(config), 0xCAFEBEEF)
    assert (config.version, config.blocking, config.netName) == (22809, -(2**31), None)
    assert nccl.NCCL_SIM_INFO_INITIALIZER().estimatedTime == -1


def test_tensor_maps_are_aligned(tmp_path):
    generate(tmp_path, "--release", "cuda:13.0.96", "--no-docs")
    cuda = import_package(tmp_path, "cuda_sys")
    maps = [kind() for kind in (cuda.CUtensorMap, cuda.CUtensorMap * 3) * 10]
    assert {ctypes.addressof(each) % 64 for each in maps} == {0}
    assert callable(cuda.cuTensorMapEncodeTiled)
