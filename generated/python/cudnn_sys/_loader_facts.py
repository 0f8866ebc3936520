"""What the loader knows of the library, and what its files are called."""

from __future__ import annotations

import os
import sys

from ._loader_system import ask_version

TYPE_CHECKING = False  # Importing `typing` would double the time to import the package.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from ctypes import CDLL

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
        dll_stem: str,
        dll_version: str | None,
        so_version: str | None,
        sublibraries: Sequence[str],
        version_function: str | None,
        version_call: str,
        packings: Sequence[tuple[int, int]],
        oldest: tuple[int, ...] = (),
        serves_older: bool = False,
        companions: Sequence[str] = (),
        gaps: Sequence[tuple[str, tuple[int, ...], tuple[int, ...], str, int]] = (),
        enumerators: str = "",  # Their names, one a line.
        late_parts: Sequence[str] = (),
        early_symbols: Sequence[str] = (),
        needs: Needs | None = None,
    ) -> None:
        self.stem = dll_stem if WINDOWS else stem
        self.title = title
        self.prefix = prefix
        self.version = version
        self.major = major
        self.sublibraries = sublibraries
        self.version_function = version_function
        self.version_call = version_call
        self.packings = packings
        self.oldest = oldest
        self.serves_older = serves_older
        self.companions = companions
        self.gaps = gaps
        self.enumerators = enumerators
        self.late_parts = late_parts
        self.early_symbols = early_symbols
        self.needs = needs
        self.file_version = dll_version if WINDOWS else so_version

    def file(self, stem: str) -> str:
        """The name of the library's file, or of one of its parts."""
        return file_name(stem, self.file_version)

    def version_of(self, library: CDLL) -> tuple[int, ...]:
        """The release that an open library reports. Empty if that is unknown."""
        numbers = ask_version(library, self.version_function, self.version_call)
        if len(numbers) == 1:
            return self.unpacked(numbers[0])
        return (*numbers, 0)[:3] if numbers else ()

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
        suffix = "" if version is None else f"64_{version}".replace(".", "_")
        return f"{stem}{suffix}.dll"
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
