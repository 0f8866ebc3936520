"""NumPy arrays on the GPU, through the driver and so apart from the shim."""

import cuda_sys
import harness
import numpy as np
from cuda_sys import checked as cuda

SEED = np.random.SeedSequence().entropy
RANDOM = np.random.default_rng(SEED)
print(f"seed {SEED}")


def upload(values, offset=0):
    address = harness.upload(bytes(offset) + values.tobytes()) + offset
    synchronize()
    return address


def download(address, like):
    synchronize()
    return np.frombuffer(harness.download(address, like.nbytes), like.dtype)


def synchronize():
    cuda.ctx_synchronize()


def new_stream(package):
    harness.use_gpu()
    stream = cuda.Stream(cuda_sys.CU_STREAM_NON_BLOCKING)
    return package.cudaStream_t(int(stream.into_raw()))


def is_hopper():
    harness.use_gpu()
    major = cuda_sys.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
    return cuda.device_get_attribute(major, 0) == 9
