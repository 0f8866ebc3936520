"""What the checks share on the GPU host, where only the standard library is certain."""

import contextlib
import ctypes
import functools
import os
import subprocess
import sysconfig
import tarfile
import tempfile
from array import array
from pathlib import Path

import driver_sys as driver

BUNDLE = Path(__file__).resolve().parent
SCRATCH = tempfile.TemporaryDirectory()


# Only libcuda.so.1 is certain to be there, and the bindings look for libcuda.so.
with contextlib.suppress(OSError):
    os.environ["DRIVER_LIBRARY"] = driver._loader_system.path_of(
        ctypes.CDLL("libcuda.so.1")
    )


def why_no_gpu():
    try:
        status = driver.cuInit(0)
    except driver.LibraryError:
        return "there is no CUDA driver (libcuda.so.1)"
    return f"the CUDA driver finds no GPU (error {status})" if status else None


def succeed(status):
    if status:
        raise RuntimeError(f"a call failed with status {status!r}")


@functools.cache
def use_gpu():
    """Make the first GPU current in this thread, and describe it."""
    context, name = driver.driver_context_t(), ctypes.create_string_buffer(100)
    version = ctypes.c_int()
    succeed(driver.cuInit(0))
    succeed(driver.cuDevicePrimaryCtxRetain(context, 0))
    succeed(driver.cuCtxSetCurrent(context))
    succeed(driver.cuDeviceGetName(name, len(name), 0))
    succeed(driver.cuDriverGetVersion(version))
    cuda = f"{version.value // 1000}.{version.value % 1000 // 10}"
    return f"{name.value.decode()}, driver for CUDA {cuda}"


def allocate(size):
    use_gpu()
    address = ctypes.c_void_p()
    succeed(driver.cuMemAlloc_v2(address, max(size, 1)))
    return address.value


def upload(data):
    address = allocate(len(data))
    succeed(driver.cuMemcpyHtoD_v2(address, data, len(data)))
    return address


def download(address, size):
    buffer = ctypes.create_string_buffer(size)
    succeed(driver.cuMemcpyDtoH_v2(buffer, address, size))
    return buffer.raw


def floats(data):
    return array("f", data)


@functools.cache
def java():
    """The bundle's `java` command."""
    with tarfile.open(BUNDLE / "jre.tar.gz") as archive:
        archive.extractall(SCRATCH.name, filter="data")
    return Path(SCRATCH.name, "jre", "bin", "java")


def run(*command, env=None):
    """Run a program of the bundle, which finds cuDNN as it would for a user."""
    paths = [str(BUNDLE / name) for name in ("", "cudnn", "driver")]
    environment = {
        "VIRTUAL_ENV": sysconfig.get_path("data"),
        **os.environ,
        "PYTHONPATH": os.pathsep.join(paths),
        **(env or {}),
    }
    command = [str(part) for part in command]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    if result.returncode:
        raise AssertionError(f"{command} failed:\n{result.stdout}\n{result.stderr}")
    return result.stdout
