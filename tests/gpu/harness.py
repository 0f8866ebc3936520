"""What the checks share on the GPU host, where only the standard library is certain."""

import functools
import os
import subprocess
import sysconfig
import tarfile
import tempfile
from array import array
from pathlib import Path

import cuda_sys
from cuda_sys import checked as cuda

BUNDLE = Path(__file__).resolve().parent
SCRATCH = tempfile.TemporaryDirectory()


def why_no_gpu():
    try:
        status = cuda_sys.cuInit(0)
    except cuda_sys.LibraryError as error:
        return f"there is no CUDA driver to use: {error}"
    return f"the CUDA driver finds no GPU ({status!r})" if status else None


def succeed(status):
    if status:
        raise RuntimeError(f"a call failed with status {status!r}")


@functools.cache
def use_gpu():
    """Make the first GPU current in this thread, and describe it."""
    cuda.init(0)
    device, version = cuda.device_get(0), cuda.driver_get_version()
    cuda.ctx_set_current(cuda.device_primary_ctx_retain(device))
    release = f"{version // 1000}.{version % 1000 // 10}"
    return f"{cuda.device_get_name(100, device)}, driver for CUDA {release}"


def allocate(size):
    """The address of memory that is never freed."""
    use_gpu()
    return int(cuda.DeviceBuffer(max(size, 1)).into_raw())


def upload(data):
    address = allocate(len(data))
    cuda.memcpy_htod(address, data, len(data))
    return address


def download(address, size):
    data = bytearray(size)
    cuda.memcpy_dtoh(data, address, size)
    return bytes(data)


def floats(data):
    return array("f", data)


@functools.cache
def java():
    """The bundle's `java` command."""
    with tarfile.open(BUNDLE / "jre.tar.gz") as archive:
        archive.extractall(SCRATCH.name, filter="data")
    return Path(SCRATCH.name, "jre", "bin", "java")


def java_program(suite, main, *arguments):
    """The command for a class that `programs.add_java` left in a suite's folder."""
    return java(), "-cp", f"{suite}/java:{BUNDLE}/jars/*", main, *arguments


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
