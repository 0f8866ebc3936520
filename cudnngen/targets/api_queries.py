"""What several targets ask of an `Api`."""

from collections.abc import Iterator
from typing import NamedTuple

from cudnngen import ir


class DefaultValue(NamedTuple):
    """An `ir.Default`, with what it takes to write it into a new struct."""

    member: str  # As C writes it: `shape.extent[1]`.
    path: ir.MemberPath
    type: ir.Type
    offset: int
    value: int | float | bytes
    enumerator: str | None  # The value's name, if it has one.


def default_values(api: ir.Api, record: ir.Record) -> list[DefaultValue]:
    values = []
    for each in record.defaults:
        type_, offset = api.place_of(record, each.path)
        name = enumerator_name(api, type_, each.value)
        values.append(
            DefaultValue(each.member, each.path, type_, offset, each.value, name)
        )
    return values


def enumerator_name(api: ir.Api, type_: ir.Type, value: object) -> str | None:
    """The first enumerator with this value, if the type is an enum that has one."""
    enum = api.definition(type_)
    members = enum.enumerators if isinstance(enum, ir.Enum) else ()
    return next((each.name for each in members if each.value == value), None)


def callables(api: ir.Api) -> list[ir.Function]:
    """The functions, and each alias as a function that calls the same symbol."""
    functions = {each.name: each for each in api.functions}
    for alias in api.aliases:
        target = functions[alias.function]
        functions[alias.name] = target.replace(
            name=alias.name, label=target.symbol, doc=alias.doc or target.doc
        )
    return list(functions.values())


def deprecation_note(item: ir.Item) -> str:
    """The attribute's advice, or else the comment's. It may be empty."""
    return item.deprecated or (item.doc and item.doc.deprecated) or ""


def anonymous_record(api: ir.Api, member: ir.Field) -> ir.Record | None:
    """The record whose members C reaches directly, if the field is one."""
    inner = api.definition(member.type) if member.anonymous else None
    return inner if isinstance(inner, ir.Record) and inner.fields else None


def reachable_fields(api: ir.Api, record: ir.Record) -> Iterator[tuple[ir.Field, int]]:
    """Each field that C can name in a record, with its offset there."""
    for member in record.fields:
        if inner := anonymous_record(api, member):
            for nested, offset in reachable_fields(api, inner):
                yield nested, member.offset + offset
        else:
            yield member, member.offset
