"""What lowering C++ yields. Nothing here needs clang."""

from dataclasses import dataclass, field
from pathlib import Path

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.parse.cpp.kernels import Entry


class MissingInclude(InputError):
    """The caller may know where to get the file, and try again."""


@dataclass(frozen=True)
class Twin:
    """How C++ spells a lowered type and its members, for the shim to compare them."""

    name: str
    spelling: str
    members: dict[str, str] = field(default_factory=dict)  # By C name.


@dataclass(frozen=True)
class Export:
    """A function of the shim, and the C++ call that is its body."""

    function: ir.Function
    callee: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Functor:
    entry: Entry
    host: tuple[Export, ...]
    device: tuple[Export, ...]


@dataclass(frozen=True)
class GemmType:
    entry: Entry
    interface: str  # A class template of support/interfaces.h.
    headers: tuple[str, ...]
    architecture: int  # The least compute capability, as in sm_80.
    exact: bool  # It runs on that architecture alone.
    description: tuple[str, ...]
    read: frozenset[Path]


@dataclass(frozen=True)
class Gemm:
    type: GemmType
    exports: tuple[Export, ...]


@dataclass(frozen=True, kw_only=True)
class Lowered:
    """The declarations to write as C, with all that C has no way to say of them."""

    declarations: tuple[ir.Declaration, ...]
    twins: tuple[Twin, ...]
    skipped: tuple[ir.Skipped, ...]
    files: tuple[str, ...]  # The bound ones.
    read: frozenset[Path]  # Every file that clang read.
    version: tuple[int, ...]
    memory: tuple[Export, ...] = ()
    functors: tuple[Functor, ...] = ()
    gemms: tuple[Gemm, ...] = ()
