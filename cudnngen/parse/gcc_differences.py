"""The types that clang lays out otherwise than GCC, even when it poses as GCC."""

import re
from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind, TypeKind
from clang.cindex import Type as ClangType

from cudnngen.parse import clang_types, libclang

BIG_ENDIAN = "scalar_storage_order big-endian"  # As as_gcc.h passes it on.
MODE = re.compile(r"(__attribute__\(\(|\[\[gnu::)mode\(")


def attributes(declaration: Cursor, kind: CursorKind) -> list[Cursor]:
    if not libclang.has_attributes(declaration):
        return []
    return libclang.of_kind(libclang.children(declaration), kind)


def is_big_endian(record: Cursor) -> bool:
    notes = attributes(record, CursorKind.ANNOTATE_ATTR)
    return any(each.spelling == BIG_ENDIAN for each in notes)


def is_unsigned_enum(enum: Cursor) -> bool:
    """To clang an enum with the attribute `mode` is signed. GCC goes by its values."""
    if not (libclang.has_attributes(enum) and MODE.search(libclang.printed(enum))):
        return False
    members = libclang.of_kind(libclang.children(enum), CursorKind.ENUM_CONSTANT_DECL)
    return min(map(clang_types.value_reader(enum), members), default=0) >= 0


def layout_doubts(record: Cursor, fields: list[Cursor]) -> Iterator[str]:
    may_be_packed = libclang.has_attributes(record)  # `#pragma pack` shows only so.
    for field in fields:
        is_aligned = attributes(field, CursorKind.ALIGNED_ATTR)
        is_odd_bits = may_be_packed and is_aligned and field.is_bitfield()
        if is_odd_bits or is_padded_atomic(field.type):
            yield (
                "it is laid out as by clang, and GCC may differ from its field "
                f"{field.spelling or '(unnamed)'} on; verify compares the two"
            )


def is_padded_atomic(type_: ClangType) -> bool:
    type_ = clang_types.innermost_element(type_)
    if libclang.kind_of(type_) != TypeKind.ATOMIC.value:
        return False
    value = libclang.native("Type_getValueType", ClangType)(type_)
    return bool(libclang.native("Type_getSizeOf")(value) != type_.get_size())
