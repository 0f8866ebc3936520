"""Runs the lowering of a C++ header in a child process, and caches its result."""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.parse.cpp.host_compiler import system_folders
from cudnngen.parse.cpp.kernels_file import Kernels
from cudnngen.parse.cpp.shim_parts import GemmType, Lowered
from cudnngen.parse.header import Header
from cudnngen.parse.isolation import isolated
from cudnngen.resources import cache_folder, shipped


def lower(header: Header, kernels: Kernels, *, docs: bool = True) -> Lowered:
    """Any error that clang finds, in the header or in an entry, raises `InputError`."""
    system_folders()  # Found once here, and not again in each child.

    def gemm_types() -> tuple[GemmType, ...]:
        from cudnngen.parse.cpp.gemm_types import read_gemms

        return read_gemms(header, kernels)

    gemms = isolated(gemm_types, str(header.path)) if kernels.gemms else ()

    def everything() -> Lowered:
        from cudnngen.parse.cpp.header_lowering import read_cpp

        return read_cpp(header, kernels, gemms, docs)

    lowered = isolated(everything, str(header.path))
    if not lowered.declarations:
        lines = [f"{header.path} holds nothing to bind", *map(str, lowered.skipped)]
        hint = "to bind the files that it includes, name them with --bind"
        raise InputError("\n".join(lines), hint)
    return lowered


def lower_once(header: Header, kernels: Kernels, *, docs: bool = True) -> Lowered:
    """`lower`, cached, for headers that never change. GEMMs take clang many seconds."""
    own_files = (
        *Path(__file__).parents[1].rglob("*.py"),
        *Path(ir.__file__).parent.glob("*.py"),
        *(shipped("templates") / "shim").rglob("*.h"),
    )
    digest = hashlib.sha256(repr((header, kernels, docs, system_folders())).encode())
    for file in sorted(own_files):
        digest.update(file.read_bytes())
    path = cache_folder() / "lowered" / f"{digest.hexdigest()[:32]}.pickle"
    with suppress(Exception):  # If the cache is damaged in any way, read again.
        known: Lowered = pickle.loads(path.read_bytes())
        return known
    lowered = lower(header, kernels, docs=docs)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(lowered))
    return lowered
