"""The fields of a struct or union, each at the place that clang gives it."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from clang.cindex import Cursor, TypeKind
from clang.cindex import Type as ClangType

from cudnngen import ir
from cudnngen.parse import clang_types, gcc_differences, libclang
from cudnngen.parse.catalog import Catalog
from cudnngen.parse.items import Unsupported, checked_name, with_next
from cudnngen.parse.record_layout import Slot

# Reads a type that is held by value, given a name for it and the field that holds it.
ValueReader: TypeAlias = Callable[[ClangType, str, Cursor], ir.Type]

SIGNED = ("CHAR_S", "SCHAR", "SHORT", "INT", "LONG", "LONGLONG")
SIGNED_KINDS = {getattr(TypeKind, name).value for name in SIGNED}


class Fields(NamedTuple):
    fields: tuple[ir.Field, ...]
    slots: list[Slot] | None  # None unless every field is an ordinary one.
    problems: list[str]  # One for each field that is not fully bound.
    is_whole: bool  # No field is left out.


def read_fields(
    catalog: Catalog, read_value: ValueReader, record: Cursor, name: str
) -> Fields:
    if gcc_differences.is_big_endian(record):
        problem = "its fields are left out: scalar_storage_order swaps their bytes"
        return Fields((), None, [problem], is_whole=False)
    cursors = list(record.type.get_fields())
    given = {cursor.spelling for cursor in cursors}
    fields: list[ir.Field] = []
    slots, is_whole = [], True
    problems = (
        [*gcc_differences.layout_doubts(record, cursors)] if catalog.as_gcc else []
    )
    for cursor, following in with_next(cursors):
        is_bits = cursor.is_bitfield()
        if is_bits and not cursor.spelling:  # It only takes up room.
            continue
        inner = cursor.type.get_declaration()
        anonymous = bool(libclang.native("Cursor_isAnonymousRecordDecl")(inner))
        member = anonymous_name(fields, given) if anonymous else cursor.spelling
        offset, size = cursor.get_field_offsetof() // 8, max(cursor.type.get_size(), 0)
        item = catalog.describer.item(cursor, following)
        field = ir.Field(
            name=member, type=ir.VOID, offset=offset, anonymous=anonymous, **item
        )
        bits = bits_of(catalog, cursor) if is_bits else None
        try:
            hint = f"{name}_{checked_name(member)}"
            field = field.replace(type=read_value(cursor.type, hint, cursor))
        except Unsupported as reason:
            if substitute := in_place_of(field, cursor, bits):
                fields.append(substitute)
            is_whole &= substitute is not None
            if not substitute or substitute.opaque:
                fate = "bound as bytes" if substitute else "left out"
                problems.append(f"its field {member} is {fate}: {reason}")
            continue
        fields.append(field.replace(bits=bits) if bits else field)
        if not bits:
            slots.append(Slot(offset, size, clang_types.natural_alignment(cursor.type)))
    is_plain = len(slots) == len(cursors)
    return Fields(tuple(fields), slots if is_plain else None, problems, is_whole)


def in_place_of(
    field: ir.Field, cursor: Cursor, bits: ir.Bits | None
) -> ir.Field | None:
    """What can still be bound of a field whose name or type cannot."""
    if field.anonymous or not (field.name.isascii() and field.name.isidentifier()):
        return None
    if clang_types.canonical_kind(cursor.type) in clang_types.PRIMITIVES:
        # Only a typedef is at fault, such as one that changes a number's alignment.
        number = clang_types.PRIMITIVES[clang_types.canonical_kind(cursor.type)]
        return field.replace(type=ir.Primitive(number), bits=bits)
    return None if bits else field.as_bytes(max(cursor.type.get_size(), 0))


def bits_of(catalog: Catalog, field: Cursor) -> ir.Bits:
    start, width = field.get_field_offsetof() % 8, field.get_bitfield_width()
    type_ = field.type.get_canonical()
    if libclang.kind_of(type_) == TypeKind.ENUM.value:
        enum = type_.get_declaration()
        if catalog.as_gcc and gcc_differences.is_unsigned_enum(enum):
            return ir.Bits(start, width)
        type_ = enum.enum_type.get_canonical()
    return ir.Bits(start, width, signed=libclang.kind_of(type_) in SIGNED_KINDS)


def anonymous_name(earlier: list[ir.Field], given: set[str]) -> str:
    name = f"anon{sum(field.anonymous for field in earlier) + 1}"
    while name in given:
        name += "_"
    return name
