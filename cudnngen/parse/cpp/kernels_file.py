"""A kernels file: the instantiations that a user wants to call."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cudnngen.errors import InputError, warn
from cudnngen.schema import Schema, Texts, decode, location
from cudnngen.tomlfile import format_of, read_toml

FORMAT = 1
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
HEADER_NAME = re.compile(r"\w[\w ./+-]*", re.ASCII)
# An entry is pasted into a C++ statement. These could end it, or hide what follows.
NOT_IN_A_TYPE = (";", "#", '"', "\\", "//", "/*", "\0")


@dataclass(frozen=True)
class Entry:
    name: str
    type: str  # C++, on one line.
    place: str

    @property
    def alias(self) -> str:
        """The type's name in the generated C++."""
        return f"cudnngen_kernel_{self.name}"

    def probe(self, fact: str) -> str:
        """The C++ name of a fact about it. It cannot clash with any entry's alias."""
        return f"cudnngen_{fact}_of_{self.name}"

    def error(self, message: str, hint: str | None = None) -> InputError:
        return InputError(f"{self.place} {self.name}: {message}", hint)


@dataclass(frozen=True)
class Kernels:
    functors: tuple[Entry, ...] = ()
    gemms: tuple[Entry, ...] = ()
    # Headers that the entries need. Those of GEMMs may be CUDA that only nvcc compiles.
    functor_headers: tuple[str, ...] = ()
    gemm_headers: tuple[str, ...] = ()
    folder: Path | None = None  # Where else to look for those headers.

    def __bool__(self) -> bool:
        return bool(self.functors or self.gemms)


class Includes(Schema, frozen=True):
    functors: Texts = Texts()
    gemms: Texts = Texts()


class KernelsFile(Schema, frozen=True):
    format: int = FORMAT
    include: Includes = Includes()
    functors: Mapping[str, str] = {}
    gemms: Mapping[str, str] = {}


def read_kernels(path: Path) -> Kernels:
    data: dict[str, Any] = {"format": FORMAT} | read_toml(path)
    format_of(data, [FORMAT], path)
    file = decode(data, KernelsFile, path)
    for key, listed in data.get("include", {}).items():
        if isinstance(listed, str):  # Format 1 has always read it as one header.
            place = location(path, "include")
            warn(f"{place}: '{key}' should be a list; it is read as [{listed!r}]")
    headers = file.include.functors, file.include.gemms
    for name in (*headers[0], *headers[1]):
        if not HEADER_NAME.fullmatch(name):
            hint = "name it as #include would, from this file's folder or one of -I"
            raise InputError(f"{path}: cannot include {name!r}", hint)
    functors = entries(file.functors, location(path, "functors"))
    gemms = entries(file.gemms, location(path, "gemms"))
    for entry in gemms:
        if any(entry.name == each.name for each in functors):
            raise entry.error("a functor has this name too")
    return Kernels(functors, gemms, *headers, path.parent if any(headers) else None)


def entries(types: Mapping[str, str], place: str) -> tuple[Entry, ...]:
    found = []
    for name, type_ in types.items():
        if not NAME.fullmatch(name):
            hint = "use ASCII letters, digits and '_', and start with a letter"
            problem = f"{name!r} cannot be part of a function's name"
            raise InputError(f"{place}: {problem}", hint)
        entry = Entry(name, " ".join(type_.split()), place)
        stray = next((mark for mark in NOT_IN_A_TYPE if mark in entry.type), None)
        if stray or not entry.type:
            problem = f"it holds {stray!r}" if stray else "it is empty"
            raise entry.error(f"{problem}, but it must be one C++ type")
        found.append(entry)
    return tuple(found)
