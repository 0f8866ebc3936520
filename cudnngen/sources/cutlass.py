"""The headers of CUTLASS and of the CUDA that it includes: a release, or a checkout."""

from collections.abc import Iterable
from pathlib import Path

from cudnngen.errors import InputError, note
from cudnngen.profiles import Profile, profile_named
from cudnngen.sources import cache, download
from cudnngen.sources.installed import installed_wheels
from cudnngen.sources.releases import RELEASE, newest_match, numbers

PACKAGE = "cutlass"
HEADER = Path("cutlass", "library", "library.h")
FOLDERS = ("include", "tools/library/include", "tools/util/include")
IN_WHEEL = "cutlass_library/source/"
CUDA_IN_WHEEL = "nvidia/cu13/include/"


def profile() -> Profile:
    return profile_named(PACKAGE)


def is_exact(wanted: str) -> bool:
    """The fourth number of a wheel's version is always 0."""
    return wanted.count(".") >= 2


def release_root(wanted: str) -> tuple[str, Path]:
    """The exact version that `wanted` stands for, and a folder like its checkout."""
    if not RELEASE.fullmatch(wanted):
        message = f"'{wanted}' is not a release number"
        raise InputError(message, "write it as 4.2, 4.2.0 or latest")
    (wheel,) = profile().wheels
    for installed, site in installed_wheels(wheel):
        if wanted != "latest" and newest_match(wanted, [installed]):
            return installed, site / IN_WHEEL
    version = newest_match(wanted, cache.cached_versions(PACKAGE))
    offered = [] if version and is_exact(wanted) else download.wheel_versions(wheel)
    version = newest_match(wanted, offered) or version
    if version is None:
        raise unknown_release(wanted, offered)
    places = {f"{IN_WHEEL}{folder}/": f"{folder}/" for folder in FOLDERS}
    root = unpacked(PACKAGE, f"{wheel}=={version}", places)
    if not (root / FOLDERS[1] / HEADER).is_file():
        hint = "pass a checkout's with --header FILE --language c++"
        raise InputError(f"the wheel of CUTLASS {version} has no {HEADER}", hint)
    return version, root


def unknown_release(wanted: str, offered: Iterable[str]) -> InputError:
    checkout = f"pass a checkout's {HEADER.name} with --header FILE --language c++"
    known = sorted(numbers(each)[:3] for each in offered if RELEASE.fullmatch(each))
    if not known:
        message = f"cannot download CUTLASS {wanted}: pip finds none of its wheels"
        return InputError(message, f"check pip's network settings, or {checkout}")
    listed = ", ".join(".".join(map(str, each)) for each in known)
    hint = f"there are wheels of {listed}; for another, {checkout}"
    return InputError(f"there is no wheel of CUTLASS {wanted}", hint)


def unpacked(package: str, requirement: str, places: dict[str, str]) -> Path:
    """A cache entry with some folders of a wheel, each moved to its place."""

    def place(member: str) -> str | None:
        folder = next(filter(member.startswith, places), None)
        return folder and places[folder] + member.removeprefix(folder)

    def fill(entry: Path, scratch: Path) -> None:
        note(f"downloading {requirement}; only its headers are kept")
        download.extract_wheel(requirement, place, entry, scratch)

    return cache.cached(package, requirement.partition("==")[2], fill)


def checkout_of(paths: Iterable[Path]) -> Path | None:
    """The CUTLASS checkout that one of the headers or include folders is part of."""
    for path in map(Path.resolve, paths):
        for root in path.parents:
            is_inside = any(path.is_relative_to(root / folder) for folder in FOLDERS)
            if is_inside and (root / "include" / "cutlass" / "cutlass.h").is_file():
                return root
    return None


def folders_of(root: Path) -> list[Path]:
    return [root / folder for folder in FOLDERS if (root / folder).is_dir()]


def is_cuda(folder: Path) -> bool:
    return (folder / "cuda_runtime.h").is_file()


def cuda_folders(given: Iterable[Path]) -> list[Path]:
    """Those that -I gives; else pinned ones, so that every machine reads the same."""
    includes = [each for each in given if is_cuda(each)][:1] or [
        cuda_wheel(each) for each in profile().shim.cuda_wheels
    ]
    folders = (each for folder in includes for each in (folder, folder / "cccl"))
    return [each for each in dict.fromkeys(folders) if each.is_dir()]


def cuda_wheel(requirement: str) -> Path:
    wheel, _, version = requirement.partition("==")
    for installed, site in installed_wheels(wheel):
        if installed == version:
            return site / CUDA_IN_WHEEL
    return unpacked(wheel, requirement, {CUDA_IN_WHEEL: "include/"}) / "include"
