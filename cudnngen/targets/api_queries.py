"""What the raw layers of all languages ask of an `Api`."""

from dataclasses import replace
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
        functions[alias.name] = replace(
            target, name=alias.name, label=target.symbol, doc=alias.doc or target.doc
        )
    return list(functions.values())


def deprecation_note(item: ir.Item) -> str:
    """The attribute's advice, or else the comment's. It may be empty."""
    return item.deprecated or (item.doc and item.doc.deprecated) or ""
