"""The C++ front end. It lowers declarations to a C header and an `extern "C"` shim.

The header is then parsed like any other, so no later stage knows any C++.
"""

import hashlib
import pickle
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.parse.cpp.kernels import Kernels, read_kernels
from cudnngen.parse.cpp.lowered import GemmType, Lowered, MissingInclude
from cudnngen.parse.cpp.toolchain import system_folders
from cudnngen.parse.header import Header
from cudnngen.parse.isolation import isolated
from cudnngen.profiles import matches
from cudnngen.resources import cache_folder, shipped

__all__ = [
    "Kernels",
    "Lowered",
    "MissingInclude",
    "annotated",
    "lower",
    "lower_once",
    "read_kernels",
]

Item = TypeVar("Item", bound=ir.Item)


def lower(header: Header, kernels: Kernels, *, docs: bool = True) -> Lowered:
    """Any error that clang finds, in the header or in an entry, raises `InputError`."""
    system_folders()

    def gemm_types() -> tuple[GemmType, ...]:
        from cudnngen.parse.cpp.gemms import read_gemms

        return read_gemms(header, kernels)

    gemms = isolated(gemm_types, str(header.path)) if kernels.gemms else ()

    def everything() -> Lowered:
        from cudnngen.parse.cpp.reading import read_cpp

        return read_cpp(header, kernels, gemms, docs)

    lowered = isolated(everything, str(header.path))
    if not lowered.declarations:
        lines = [f"{header.path} holds nothing to bind", *map(str, lowered.skipped)]
        hint = "to bind the files that it includes, name them with --bind"
        raise InputError("\n".join(lines), hint)
    return lowered


def lower_once(header: Header, kernels: Kernels, *, docs: bool = True) -> Lowered:
    """For headers that never change. Instantiating GEMMs takes clang many seconds."""
    own_files = (
        *Path(__file__).parents[1].rglob("*.py"),
        *Path(ir.__file__).parent.glob("*.py"),
        *(shipped("templates") / "shim").rglob("*.h"),
    )
    digest = hashlib.sha256(repr((header, kernels, docs, system_folders())).encode())
    for file in sorted(own_files):
        digest.update(file.read_bytes())
    path = cache_folder() / "lowered" / f"{digest.hexdigest()[:32]}.pickle"
    with suppress(Exception):  # Whatever is wrong with a cache, it is never vital.
        known: Lowered = pickle.loads(path.read_bytes())
        return known
    lowered = lower(header, kernels, docs=docs)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(lowered))
    return lowered


def annotated(parsed: ir.Api, lowered: Lowered, header: Header) -> ir.Api:
    """The API of the C header, with what only the C++ could say."""
    originals = {each.name: each for each in lowered.declarations}
    skip = (*header.skip, *header.profile.skip)
    reports = [each for each in lowered.skipped if not matches(each.name, skip)]
    api = replace(
        parsed,
        language="c++",
        version=lowered.version,
        files=lowered.files,
        declarations=tuple(merged(d, originals[d.name]) for d in parsed.declarations),
        skipped=(*reports, *parsed.skipped),
    )
    return api.without(
        {
            each.name: "C lays it out differently"
            for each in parsed.records
            if each.fields and layout(each) != layout(originals[each.name])
        }
    )


def layout(record: ir.Declaration) -> object:
    assert isinstance(record, ir.Record)
    return record.size, record.align, [(f.name, f.offset) for f in record.fields]


def merged(parsed: ir.Declaration, original: ir.Declaration) -> ir.Declaration:
    match parsed, original:
        case ir.Enum(), ir.Enum():
            members = zip(parsed.enumerators, original.enumerators, strict=True)
            enumerators = tuple(described(*pair) for pair in members)
            parsed = replace(parsed, enumerators=enumerators)
        case ir.Record(), ir.Record() if parsed.fields:
            pairs = zip(parsed.fields, original.fields, strict=True)
            fields = tuple(described(*pair) for pair in pairs)
            parsed = replace(parsed, fields=fields, defaults=original.defaults)
    if isinstance(parsed, ir.TypeItem) and isinstance(original, ir.TypeItem):
        parsed = replace(parsed, foreign=original.foreign)
    return described(parsed, original)


def described(item: Item, like: ir.Item) -> Item:
    return replace(
        item, doc=like.doc, deprecated=like.deprecated, location=like.location
    )
