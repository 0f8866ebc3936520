"""What the loader knows of the library, and what its files are called."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # Importing `typing` would double the time to import the package.
if TYPE_CHECKING:
    from collections.abc import Sequence

WINDOWS = sys.platform == "win32"


class LibraryError(OSError):
    """The library was not found, or cannot be used with these bindings."""


class Needs:
    """Other products' libraries, which this one opens while it runs."""

    def __init__(
        self,
        *,
        libraries: Sequence[str],
        version_function: str,
        version_unit: int,
        folders: Sequence[str],
    ) -> None:
        self.libraries = libraries
        self.version_function = version_function
        self.version_unit = version_unit
        self.folders = folders


class Facts:
    def __init__(
        self,
        *,
        stem: str,
        title: str,
        prefix: str,
        version: str,
        major: int | None,
        so_version: str | None,
        sublibraries: Sequence[str],
        version_function: str | None,
        packings: Sequence[tuple[int, int]],
        oldest: tuple[int, ...] = (),
        gaps: Sequence[tuple[str, tuple[int, ...], tuple[int, ...], str, int]] = (),
        enumerators: str = "",  # Their names, one a line.
        late_parts: Sequence[str] = (),
        early_symbols: Sequence[str] = (),
        needs: Needs | None = None,
    ) -> None:
        self.stem = stem
        self.title = title
        self.prefix = prefix
        self.version = version
        self.major = major
        self.sublibraries = sublibraries
        self.version_function = version_function
        self.packings = packings
        self.oldest = oldest
        self.gaps = gaps
        self.enumerators = enumerators
        self.late_parts = late_parts
        self.early_symbols = early_symbols
        self.needs = needs
        dll_version = None if major is None else str(major)
        self.file_version = dll_version if WINDOWS else so_version

    def file(self, stem: str) -> str:
        """The name of the library's file, or of one of its parts."""
        return file_name(stem, self.file_version)

    def unpacked(self, number: int) -> tuple[int, int, int]:
        """Of several packings, the one that comes nearest to our major version."""
        readings = [
            (number // major, number % major // minor, number % major % minor)
            for major, minor in self.packings
        ]
        return min(readings, key=lambda each: abs(each[0] - (self.major or 0)))

    def lacking(self, loaded: tuple[int, ...]) -> dict[object, str]:
        """Why a release cannot take a name, or an enum and a value."""
        reasons: dict[object, str] = {}
        for name, start, end, enum, value in self.gaps:
            if start <= loaded < end:
                reasons[name] = reasons[enum, value] = (
                    f"{name} needs {self.title} {dotted(end)}, "
                    f"but {dotted(loaded)} is loaded"
                )
        return reasons


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def file_name(stem: str, version: int | str | None) -> str:
    if WINDOWS:
        return f"{stem}.dll" if version is None else f"{stem}64_{version}.dll"
    suffix = "" if version is None else f".{version}"
    is_mac = sys.platform == "darwin"
    return f"lib{stem}{suffix}.dylib" if is_mac else f"lib{stem}.so{suffix}"


def version_in_name(stem: str, path: str) -> tuple[int, ...] | None:
    """(9, 1) for libfoo.so.9.1, () for libfoo.so, and None for another library."""
    name = os.path.basename(path)
    if name == file_name(stem, None):
        return ()
    before, after = file_name(stem, "*").split("*")
    if not (name.startswith(before) and name.endswith(after)):
        return None
    numbers = name[len(before) : len(name) - len(after)].replace("_", ".")
    return numbers_in(numbers)


def numbers_in(version: str) -> tuple[int, ...] | None:
    parts = version.split(".")
    return tuple(map(int, parts)) if all(map(str.isdecimal, parts)) else None
