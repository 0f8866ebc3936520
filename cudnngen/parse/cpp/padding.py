"""Padding that makes a C struct's offsets those of its C++ class."""

from clang.cindex import Cursor, CursorKind

from cudnngen import ir
from cudnngen.parse import clang_types
from cudnngen.parse.cpp.class_members import Member
from cudnngen.parse.items import Unsupported
from cudnngen.parse.record_layout import Rule, Slot, find_rule, round_up

BYTE = ir.Primitive("unsigned char")


def padded_record(
    cursor: Cursor, name: str, fields: list[ir.Field], members: list[Member]
) -> ir.Record:
    size, align = cursor.type.get_size(), cursor.type.get_align()
    union = cursor.kind == CursorKind.UNION_DECL
    fields, rule = laid_out(fields, members, size, align, union)
    return ir.Record(
        name=name,
        fields=tuple(fields),
        size=size,
        align=align,
        union=union,
        pack=rule.pack,
        aligned=rule.aligned,
    )


def laid_out(
    fields: list[ir.Field], members: list[Member], size: int, align: int, union: bool
) -> tuple[list[ir.Field], Rule]:
    """The fields, with padding written out wherever C would not leave the same gap."""
    slots = [
        Slot(m.offset, m.type.get_size(), clang_types.natural_alignment(m.type))
        for m in members
    ]
    if fields and (rule := find_rule(slots, size, align, union)):
        return fields, rule
    padded: list[tuple[ir.Field, Slot]] = []
    end = 0

    def pad(until: int, step: int) -> None:
        if round_up(end, step) < until or not fields:
            name = f"padding_{end}"
            while any(name == each.name for each in fields):
                name += "_"
            gap = ir.Field(name=name, type=ir.Array(BYTE, until - end), offset=end)
            padded.append((gap, Slot(end, until - end, 1)))

    for field, slot in zip(fields, slots, strict=True):
        pad(slot.offset, slot.align)
        padded.append((field, slot))
        end = slot.offset + slot.size
    pad(size, align)
    rule = find_rule([slot for _, slot in padded], size, align, union)
    if rule is None:
        raise Unsupported("its members overlap, or single ones are packed")
    return [field for field, _ in padded], rule
