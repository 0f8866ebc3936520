"""What the raw module does through `_members.py` and `_aligned.py`."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from cudnngen import ir
from cudnngen.targets.api_queries import address_of, stores
from cudnngen.targets.layout import Code
from cudnngen.targets.python.ctypes_limits import MAX_ALIGNMENT
from cudnngen.targets.python.ctypes_spelling import Types
from cudnngen.targets.python.names import attributes
from cudnngen.targets.python.syntax import literal, string_literal


def is_over_aligned(record: ir.Record) -> bool:
    return record.align > MAX_ALIGNMENT


class Members:
    def __init__(self, types: Types, records: Sequence[ir.Record]) -> None:
        self.api = types.api
        self.types = types
        self.records = records

    @cached_property
    def modules(self) -> list[str]:
        """The run-time modules that the package needs. Most need neither."""
        api, records = self.api, self.records
        has_members = (
            api.initializers
            or api.variables
            or any(each.variadic for each in api.functions)
            or any(self.stored(each) or self.flexible(each) for each in records)
        )
        needed = {
            "_aligned": any(map(is_over_aligned, records)),
            "_members": has_members,
        }
        return [name for name, is_needed in needed.items() if is_needed]

    def stored(self, record: ir.Record) -> list[tuple[str, str, list[Code]]]:
        """Each stored field: its name, and the class and arguments that place it."""
        return [
            (name, *self.placement(field))
            for name, field, is_stored in attributes(self.api, record)
            if is_stored
        ]

    def placement(self, field: ir.Field) -> tuple[str, list[Code]]:
        if not (bits := field.bits):
            return "", [self.types.ctype(field.type), str(field.offset)]
        kind = self.types.received(field.type)
        place = [str(8 * field.offset + bits.start), str(bits.width)]
        return "_members.Bits", [kind, *place, *["signed=True"] * bits.signed]

    def flexible(self, record: ir.Record) -> list[tuple[str, str]]:
        """Each flexible array, with the type of its elements."""
        return [
            (name, self.types.element(element))
            for name, field, _ in attributes(self.api, record)
            if (element := self.types.flexible_element(field.type))
        ]

    def stores(self, initializer: ir.Initializer) -> Iterator[tuple[str, list[Code]]]:
        for each in stores(self.api, initializer):
            yield each.member, [str(each.start), str(each.width), literal(each.value)]

    def variable(self, variable: ir.Variable) -> tuple[str, list[str]]:
        """The annotation of what its function returns, and the arguments to get it."""
        types, type_ = self.types, variable.type
        is_opaque = isinstance(self.api.definition(type_), ir.Opaque)
        is_void = ir.with_const(self.api.resolve(type_), False) == ir.VOID
        how = []
        if is_opaque or is_void or types.flexible_element(type_):
            type_, how = address_of(self.api, variable), ["by_address=True"]
        given = [
            "_library",
            string_literal(types.names[variable.name]),
            types.element(type_),
            *how,
        ]
        return types.ctype_annotation(type_), given
