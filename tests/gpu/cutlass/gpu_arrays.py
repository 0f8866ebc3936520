"""NumPy arrays on the GPU, through the driver and so apart from the shim."""

import ctypes

import harness
import numpy as np

SEED = np.random.SeedSequence().entropy
RANDOM = np.random.default_rng(SEED)
DRIVER = ctypes.CDLL("libcuda.so.1")
NON_BLOCKING = 1
print(f"seed {SEED}")


def upload(values, offset=0):
    address = harness.upload(bytes(offset) + values.tobytes()) + offset
    synchronize()
    return address


def download(address, like):
    synchronize()
    return np.frombuffer(harness.download(address, like.nbytes), like.dtype)


def synchronize():
    harness.succeed(DRIVER.cuCtxSynchronize())


def new_stream(package):
    harness.use_gpu()
    stream = package.cudaStream_t()
    harness.succeed(DRIVER.cuStreamCreate(ctypes.byref(stream), NON_BLOCKING))
    return stream


def is_hopper():
    major, which = ctypes.c_int(), 75  # The compute capability's major number.
    harness.use_gpu()
    harness.succeed(DRIVER.cuDeviceGetAttribute(ctypes.byref(major), which, 0))
    return major.value == 9
