"""A kernels file: the instantiations that a user wants to call."""

import re
from dataclasses import dataclass
from pathlib import Path

from cudnngen.errors import InputError
from cudnngen.tomlfile import Table

FORMAT = 1
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
HEADER_NAME = re.compile(r"\w[\w ./+-]*", re.ASCII)
# An entry is written into one line of C++, which it must not be able to leave.
NOT_IN_A_TYPE = (";", "#", '"', "\\", "//", "/*", "\0")


@dataclass(frozen=True)
class Entry:
    name: str
    type: str  # C++, on one line.
    place: str

    @property
    def alias(self) -> str:
        """What the C++ that is generated calls the type."""
        return f"cudnngen_kernel_{self.name}"

    def probe(self, fact: str) -> str:
        """A name for something about it, which no other entry's alias can be."""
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
    folder: Path | None = None  # Searched for those.

    def __bool__(self) -> bool:
        return bool(self.functors or self.gemms)


def read_kernels(path: Path) -> Kernels:
    table = Table.read(path)
    table.allow_only({"format", "include", "functors", "gemms"})
    if "format" in table.values:
        table.require_format(FORMAT)
    include = table.table("include")
    include.allow_only({"functors", "gemms"})
    headers = include.texts("functors"), include.texts("gemms")
    for name in (*headers[0], *headers[1]):
        if not HEADER_NAME.fullmatch(name):
            hint = "name it as #include would, from this file's folder or one of -I"
            raise table.error(f"cannot include {name!r}", hint)
    functors, gemms = entries(table.table("functors")), entries(table.table("gemms"))
    for entry in gemms:
        if any(entry.name == each.name for each in functors):
            raise entry.error("a functor has this name too")
    return Kernels(functors, gemms, *headers, path.parent if any(headers) else None)


def entries(table: Table) -> tuple[Entry, ...]:
    found = []
    for name in table.values:
        if not NAME.fullmatch(name):
            hint = "use ASCII letters, digits and '_', and start with a letter"
            raise table.error(f"{name!r} cannot be part of a function's name", hint)
        entry = Entry(name, " ".join((table.text(name) or "").split()), table.place)
        stray = next((mark for mark in NOT_IN_A_TYPE if mark in entry.type), None)
        if stray or not entry.type:
            problem = f"it holds {stray!r}" if stray else "it is empty"
            raise entry.error(f"{problem}, but it must be one C++ type")
        found.append(entry)
    return tuple(found)
