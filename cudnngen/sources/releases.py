"""The headers of a cuDNN release, by its number."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from cudnngen.errors import InputError, note
from cudnngen.profiles import profile_named
from cudnngen.sources.installed import HEADER, installed_wheels

PACKAGE = "cudnn"
RELEASE = re.compile(r"latest|\d+(\.\d+){0,3}", re.ASCII)
CONDA_ONLY = ("7.6.5.32",)


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))


def is_exact(wanted: str) -> bool:
    return wanted.count(".") == 3


def newest_match(wanted: str, versions: Iterable[str]) -> str | None:
    prefix = () if wanted == "latest" else numbers(wanted)
    releases = [each for each in versions if RELEASE.fullmatch(each)]
    matching = [each for each in releases if numbers(each)[: len(prefix)] == prefix]
    return max(matching, key=numbers, default=None)


def release_header(wanted: str) -> tuple[str, Path]:
    """The exact version that `wanted` stands for, and its `cudnn.h`."""
    if not RELEASE.fullmatch(wanted):
        message = f"'{wanted}' is not a release number"
        raise InputError(message, "write it as 9.19, 8.9.7, 9.19.0.56 or latest")
    wheels = profile_named(PACKAGE).wheels
    if wanted != "latest":
        for wheel in wheels:
            for version, site in installed_wheels(wheel):
                header = site / "nvidia" / "cudnn" / "include" / HEADER
                if newest_match(wanted, [version]) and header.is_file():
                    return version, header
    return downloaded_header(wanted, wheels)


def downloaded_header(wanted: str, wheels: tuple[str, ...]) -> tuple[str, Path]:
    # Imported here because a run that uses the installed wheel needs none of this.
    from cudnngen.sources import cache, download

    version = newest_match(wanted, cache.cached_versions(PACKAGE))
    offered: dict[str, str] = {}
    if not (version and is_exact(wanted)):
        for wheel in reversed(wheels):
            offered.update(dict.fromkeys(download.wheel_versions(wheel), wheel))
        if version and not offered:
            note("pip cannot reach its index, so the newest cached match is used")
        elif offered or wanted != "latest":
            version = newest_match(wanted, [*offered, *CONDA_ONLY]) or version
    if version is None:
        raise unknown_release(wanted, offered)

    def fill(entry: Path, scratch: Path) -> None:
        if version in CONDA_ONLY:
            download.extract_conda_headers(PACKAGE, version, entry, scratch)
        else:
            requirement = f"{offered[version]}=={version}"
            note(f"downloading {requirement}; only its headers are kept")
            download.extract_wheel(requirement, header_name, entry, scratch)
        if not (entry / HEADER).is_file():
            raise InputError(f"the package of cuDNN {version} holds no {HEADER}")

    return version, cache.cached(PACKAGE, version, fill) / HEADER


def header_name(member: str) -> str | None:
    path = PurePosixPath(member)
    return path.name if path.suffix == ".h" else None


def unknown_release(wanted: str, offered: Iterable[str]) -> InputError:
    known = sorted({numbers(each)[:2] for each in offered if RELEASE.fullmatch(each)})
    if not known:
        return InputError(
            f"cannot download cuDNN {wanted}: pip finds none of NVIDIA's wheels",
            "check pip's network and index settings, or pass the header with --header",
        )
    listed = ", ".join(f"{major}.{minor}" for major, minor in known)
    return InputError(f"there is no cuDNN {wanted}", f"there are wheels of {listed}")
