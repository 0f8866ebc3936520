"""The include folders of a CUTLASS checkout, and of the CUDA that it includes."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from cudnngen.profiles import Profile, profile_named
from cudnngen.sources import cache, download
from cudnngen.sources.installed import installed_wheels
from cudnngen.sources.libraries import Library

NAME = "cutlass"
CUDA_IN_WHEEL = "nvidia/cu13"


def profile() -> Profile:
    return profile_named(NAME)


def checkout_of(paths: Iterable[Path]) -> Path | None:
    """The CUTLASS checkout that one of the headers or include folders is part of."""
    for path in map(Path.resolve, paths):
        for root in path.parents:
            is_inside = any(map(path.is_relative_to, folders_of(root)))
            if is_inside and (root / "include" / "cutlass" / "cutlass.h").is_file():
                return root
    return None


def folders_of(root: Path) -> list[Path]:
    folders = (root / each for each in Library.named(NAME).layout.include_folders)
    return [each for each in folders if each.is_dir()]


def is_cuda(folder: Path) -> bool:
    return (folder / "cuda_runtime.h").is_file()


def cuda_folders(given: Iterable[Path]) -> list[Path]:
    """CUDA's headers from -I, else from pinned wheels, which every machine can get."""
    includes = [each for each in given if is_cuda(each)][:1] or [
        cuda_wheel(each) for each in profile().shim.cuda_wheels
    ]
    folders = (each for folder in includes for each in (folder, folder / "cccl"))
    return [each for each in dict.fromkeys(folders) if each.is_dir()]


def cuda_wheel(requirement: str) -> Path:
    wheel, _, version = requirement.partition("==")
    for installed, site in installed_wheels(wheel):
        if installed == version:
            return site / CUDA_IN_WHEEL / "include"
    fill = partial(download.extract_wheel, requirement, CUDA_IN_WHEEL, ["include"])
    return cache.cached(wheel, version, fill) / "include"
