"""What the front end finds, for a target to write the shim from. It needs no clang."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.parse.cpp.kernels_file import Entry, Kernels


class MissingInclude(InputError):
    """The caller may know where to get the file, and try again."""


class Twin(NamedTuple):
    """The C++ original of a C type. The shim asserts that the two have one layout."""

    name: str  # In C.
    spelling: str  # In C++.
    members: dict[str, str]  # Each one's C++ spelling, by its C name.


class Export(NamedTuple):
    """A function of the shim, and the C++ call that is its body."""

    function: ir.Function
    callee: str
    arguments: tuple[str, ...]


class Functor(NamedTuple):
    entry: Entry
    host: tuple[Export, ...]
    device: tuple[Export, ...]


class GemmType(NamedTuple):
    entry: Entry
    interface: str  # A class template of support/interfaces.h.
    headers: tuple[str, ...]
    architecture: int  # The least compute capability, as in sm_80.
    exact: bool  # It runs on that architecture alone.
    description: tuple[str, ...]
    read: frozenset[Path]  # Every file that clang read for it.


class Gemm(NamedTuple):
    type: GemmType
    exports: tuple[Export, ...]


@dataclass(frozen=True, kw_only=True)
class Lowered:
    """A C++ header and its kernels, restated as C declarations."""

    declarations: tuple[ir.Declaration, ...]
    twins: tuple[Twin, ...]
    skipped: tuple[ir.Skipped, ...]
    files: tuple[str, ...]  # The names of the bound files.
    read: frozenset[Path]  # Every file that clang read.
    version: tuple[int, ...]
    memory: tuple[Export, ...] = ()
    functors: tuple[Functor, ...] = ()
    gemms: tuple[Gemm, ...] = ()


class OwnHeaders(NamedTuple):
    includes: list[str]  # The bound header and `--include`s, as `#include` names them.
    copies: dict[str, str]  # The text of the user's files, by their path in the shim.
    folders: list[str]  # The include folders among those paths.


class Shim(NamedTuple):
    lowered: Lowered
    kernels: Kernels
    headers: OwnHeaders
    defines: tuple[str, ...]
    wheel: str | None  # The requirement that installs this CUTLASS, if there is one.
