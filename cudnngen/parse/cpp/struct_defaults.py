"""The values that a class's default constructor leaves in its C struct."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cudnngen import ir
from cudnngen.parse.cpp.class_members import Member
from cudnngen.parse.cpp.interpreter import Cell
from cudnngen.parse.items import Unsupported


class Defaults(NamedTuple):
    """Reads an object that the interpreter has made. Zeros are left out."""

    declarations: Mapping[str, ir.Declaration]
    members: Mapping[str, list[Member]]  # By the name of their struct.

    def of(
        self, record: ir.Record, whole: Cell, path: ir.MemberPath = ()
    ) -> Iterator[ir.Default]:
        if record.union and len(whole.parts) > 1:
            raise Unsupported("it uses more than one member of a union")
        members = {each.name: each for each in self.members[record.name]}
        for field in record.fields:
            if member := members.get(field.name):
                cell = member.within(whole)
                yield from self.leaves(field.type, cell, (*path, field.name))

    def leaves(
        self, type_: ir.Type, cell: Cell, path: ir.MemberPath
    ) -> Iterator[ir.Default]:
        held = self.declarations[type_.name] if isinstance(type_, ir.Named) else None
        if isinstance(held, ir.Record):
            yield from self.of(held, cell, path)
        elif isinstance(type_, ir.Array):
            for index, element in sorted(cell.parts.items()):
                yield from self.leaves(type_.of, element, (*path, index))
        elif (value := cell.value) is not None and not is_all_zero_bits(value):
            if isinstance(type_, ir.Primitive) and isinstance(value, int):
                is_char = type_.name in ("char", "signed char", "int8_t")
                value = ir.Platform().wrap(value, type_) if is_char else value
            yield ir.Default(path, value)


def is_all_zero_bits(value: int | float | bytes) -> bool:
    """Neither -0.0 nor an empty string is."""
    return not isinstance(value, bytes) and value == 0 and math.copysign(1, value) > 0
