"""What it takes to compile plans with no GPU: a described device, and some libraries.

`python -m tests.support.graphs` fetches the libraries now, rather than at first need.
"""

import os
import shutil
import sys
from importlib.metadata import distribution

import pytest
from filelock import FileLock

from cudnngen.errors import InputError
from cudnngen.resources import cache_folder
from cudnngen.sources import cache, download
from cudnngen.sources.releases import numbers
from tests.support import PINNED, ROOT, cudnn_library_folder, run

DEVICE = ROOT / "tests" / "graph" / "h200-device.json"
NEWEST = "9.29.0.40"
GRAPH_RELEASES = (PINNED, NEWEST)
DRIVER = "cuda-compat-impl=595.45.04"


def plan_environment(release=PINNED):
    """The variables with which a new process, in any language, can compile plans."""
    nvrtc = distribution("nvidia-cuda-nvrtc").locate_file("nvidia/cu13/lib")
    library = library_folder(release)
    folders = (library, driver_folder(), nvrtc)  # cuBLASLt is beside NVRTC.
    return {"CUDNN_LIBRARY": library, "LD_LIBRARY_PATH": ":".join(map(str, folders))}


def library_folder(release):
    if release == PINNED:
        return cudnn_library_folder()

    def unpack(entry, scratch):
        cuda = 13 if numbers(release) >= (9, 12) else 12
        wheel = f"nvidia-cudnn-cu{cuda}=={release}"
        download.extract_wheel(wheel, "nvidia/cudnn", ["lib"], entry, scratch)

    return fetched(f"cudnn-{release}", unpack) / "lib"


def driver_folder():
    """cuDNN asks the driver's library a few things, which its stub cannot answer."""

    def install(entry, scratch):
        clients = filter(None, map(shutil.which, ("micromamba", "mamba", "conda")))
        if (client := next(clients, None)) is None:
            raise InputError("it is on conda-forge; install micromamba or conda")
        prefix = scratch / "conda"
        command = [client, "create", "--yes", "--no-deps", "--prefix", prefix]
        command += ["--override-channels", "--channel", "conda-forge", DRIVER]
        if (result := run(*command, status=None)).returncode:
            raise InputError(result.stderr)
        shutil.copytree(prefix / "cuda-compat", entry / "lib", symlinks=True)

    return fetched(DRIVER.replace("=", "-"), install) / "lib"


def fetched(name, fill):
    """A folder of the cache. Skips the test if it cannot be had, except in CI."""
    entry = cache_folder() / "test-libraries" / name
    entry.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(f"{entry}.lock"):
            if not entry.exists():
                cache.create(entry, fill)
    except InputError as error:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"cannot get {name}: {error}")
    return entry


if __name__ == "__main__":
    for each in sys.argv[1:] or GRAPH_RELEASES:
        print(*(f"{key}={value}" for key, value in plan_environment(each).items()))
