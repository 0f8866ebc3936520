"""A plain-data class, as the C struct that has the same bytes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from clang.cindex import Cursor, CursorKind

from cudnngen import ir
from cudnngen.parse import clang_types
from cudnngen.parse.cpp import classes
from cudnngen.parse.cpp.interpreter import Cell, Frame, Interpreter
from cudnngen.parse.cpp.members import Member, members_of, unmet_requirement
from cudnngen.parse.items import Unsupported, checked_name
from cudnngen.parse.record_layout import Rule, Slot, find_rule, round_up

if TYPE_CHECKING:
    from cudnngen.parse.cpp.type_lowering import Types

BYTE = ir.Primitive("unsigned char")


def lower_record(types: Types, cursor: Cursor, name: str) -> ir.Record:
    if classes.spelled(cursor.type).startswith("std::"):
        raise Unsupported("each standard library lays it out its own way")
    unmet = unmet_requirement(cursor, types.questions)
    if not cursor.is_definition():
        raise Unsupported("it is never defined")
    members = members_of(cursor, types.questions)
    # A member that C cannot hold says more than the destructor that it brings.
    fields = [lower_field(types, member, name) for member in members]
    if unmet:
        raise Unsupported(unmet)
    size, align = cursor.type.get_size(), cursor.type.get_align()
    union = cursor.kind == CursorKind.UNION_DECL
    fields, rule = laid_out(fields, members, size, align, union)
    types.members[name] = members
    record = ir.Record(
        name=name,
        fields=tuple(fields),
        size=size,
        align=align,
        union=union,
        pack=rule.pack,
        aligned=rule.aligned,
    )
    try:
        made = Interpreter(types.questions).default(cursor.type, Frame(Cell()))
        return replace(record, defaults=tuple(defaults(types, record, made, ())))
    except Unsupported as reason:
        types.skip(name, f"bound without its default values: {reason}", cursor)
        return record


def lower_field(types: Types, member: Member, holder: str) -> ir.Field:
    try:
        type_ = types.value(member.type, f"{holder}_{member.name}")
    except Unsupported as reason:
        raise Unsupported(f"its member {member.name}: {reason}") from reason
    return ir.Field(
        name=checked_name(member.name),
        type=type_,
        offset=member.offset,
        **types.item(*member.described),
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


def defaults(
    types: Types, record: ir.Record, whole: Cell, path: ir.MemberPath
) -> Iterator[ir.Default]:
    if record.union and len(whole.parts) > 1:
        raise Unsupported("it uses more than one member of a union")
    members = {each.name: each for each in types.members[record.name]}
    for field in record.fields:
        if member := members.get(field.name):
            cell = member.within(whole)
            yield from leaves(types, field.type, cell, (*path, field.name))


def leaves(
    types: Types, type_: ir.Type, cell: Cell, path: ir.MemberPath
) -> Iterator[ir.Default]:
    held = types.declarations[type_.name] if isinstance(type_, ir.Named) else None
    if isinstance(held, ir.Record):
        yield from defaults(types, held, cell, path)
    elif isinstance(type_, ir.Array):
        for index, element in sorted(cell.parts.items()):
            yield from leaves(types, type_.of, element, (*path, index))
    elif cell.value is not None and repr(cell.value) not in ("0", "0.0"):
        value = cell.value
        if isinstance(type_, ir.Primitive) and isinstance(value, int):
            is_char = type_.name in ("char", "signed char", "int8_t")
            value = ir.Platform().wrap(value, type_) if is_char else value
        yield ir.Default(path, value)
