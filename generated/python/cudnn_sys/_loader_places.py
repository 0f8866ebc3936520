"""The folders that libraries are installed in."""

from __future__ import annotations

import os
import sys
from os.path import join

from ._loader_facts import WINDOWS, numbers_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def entries(folder: str) -> list[str]:
    """What a folder holds, sorted; nothing if it cannot be read."""
    try:
        return [join(folder, name) for name in sorted(os.listdir(folder))]
    except OSError:
        return []


def under(root: str) -> list[str]:
    return [join(root, inner) for inner in ("lib", "lib64", "bin")]


def with_inner(folder: str) -> list[str]:
    """On Windows, NVIDIA sorts DLLs further: by CUDA's version, then by processor."""
    if not WINDOWS:
        return [folder]
    versions = {each: numbers_in(os.path.basename(each)) for each in entries(folder)}
    named = filter(versions.get, versions)
    newest_first = sorted(named, key=lambda each: versions[each] or (), reverse=True)
    inner = (
        join(outer, processor) if processor else outer
        for outer in (folder, *newest_first)
        for processor in ("", "x64", "x86_64", "arm64")
    )
    return [each for each in inner if each == folder or os.path.isdir(each)]


def before_system() -> Iterator[str]:
    """NVIDIA's wheels, then conda."""
    for site in dict.fromkeys(site_folders()):
        nvidia = join(site, "nvidia")
        for wheel in entries(nvidia) or [join(nvidia, "*")]:  # For an error to name.
            yield join(wheel, "bin" if WINDOWS else "lib")
    if conda := os.environ.get("CONDA_PREFIX"):
        yield from (join(conda, "lib"), join(conda, "Library", "bin"))


def after_system(prefix: str) -> Iterator[str]:
    """The system loader's path, for files that it would not try, then toolkits."""
    yield from path_list("PATH" if WINDOWS else "LD_LIBRARY_PATH")
    variables = (f"{prefix}_PATH", "CUDA_PATH", "CUDA_HOME")
    for root in filter(None, [*map(os.environ.get, variables), "/usr/local/cuda"]):
        yield from under(root)


def path_list(variable: str) -> Iterator[str]:
    return filter(None, os.environ.get(variable, "").split(os.pathsep))


def site_folders() -> Iterator[str]:
    yield from (each for each in sys.path if os.path.isdir(join(each, "nvidia")))
    for prefix in filter(None, python_prefixes()):
        # On Debian, what pip installs under `local` hides the system's packages.
        libs = (join("local", "lib"), "lib", "lib64")
        pythons = [each for lib in libs for each in matching(prefix, lib, "python*")]
        for parent in (*pythons, join(prefix, "Lib")):
            sites = (join(parent, "site-packages"), join(parent, "dist-packages"))
            yield from filter(os.path.isdir, sites)


def python_prefixes() -> Iterator[str | None]:
    yield from map(os.environ.get, ("VIRTUAL_ENV", "CONDA_PREFIX"))
    for folder in map(os.path.abspath, path_list("PATH")):
        if any(map(os.path.isfile, matching(folder, "python*"))):
            # Windows keeps Python in its prefix.
            yield from (os.path.dirname(folder), folder)
    yield join(os.environ.get("HOME") or os.path.expanduser("~"), ".local")


def matching(folder: str, *pattern: str) -> list[str]:
    import glob

    return sorted(glob.glob(join(glob.escape(folder), *pattern)))
