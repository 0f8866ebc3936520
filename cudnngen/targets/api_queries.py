"""What several targets ask of an `Api`."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from cudnngen import ir
from cudnngen.ir.c_syntax import member_access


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


class Store(NamedTuple):
    """One value of an `ir.Initializer`, as bits to write into a record of zeros."""

    member: str  # As C writes it.
    start: int  # In bits, from the lowest of the record's first byte.
    width: int
    value: int | bytes  # A float is given as its bits. Bytes are a string to point to.


def stores(api: ir.Api, initializer: ir.Initializer) -> Iterator[Store]:
    record = api.record_of(initializer)
    for each in initializer.values:
        (type_, offset), value = api.place_of(record, each.path), each.value
        *_, last = api.fields_along(record, each.path)
        start, width = 8 * offset, 8 * api.size_of(type_)
        if isinstance(last, ir.Field) and last.bits:
            start, width = start + last.bits.start, last.bits.width
        if isinstance(value, float):
            value = int.from_bytes(struct.pack(">f" if width == 32 else ">d", value))
        yield Store(member_access(api, record, each.path)[1:], start, width, value)


def address_of(api: ir.Api, variable: ir.Variable) -> ir.Pointer:
    """The type of its address. An array of unknown length gives its first element's."""
    match api.resolve(variable.type):
        case ir.Array(of=element, length=0):
            return ir.Pointer(element)
    return ir.Pointer(variable.type)


def without_variadics(api: ir.Api, reason: str) -> ir.Api:
    return api.without({each.name: reason for each in api.functions if each.variadic})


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


def named_fields(api: ir.Api, record: ir.Record) -> Iterator[ir.Field]:
    """Each plain or stored field that C can name in a record, with its offset there."""
    for member in record.all_fields:
        inner = api.definition(member.type) if member.anonymous else None
        if isinstance(inner, ir.Record):
            for nested in named_fields(api, inner):
                yield nested.replace(offset=member.offset + nested.offset)
        else:
            yield member


def accessible_fields(api: ir.Api, record: ir.Record) -> Iterator[ir.Field]:
    """`named_fields`, and also each anonymous member that is storage, as a whole."""
    yield from named_fields(api, record)
    yield from (each for each, _ in reachable_fields(api, record) if each.anonymous)


def reachable_fields(api: ir.Api, record: ir.Record) -> Iterator[tuple[ir.Field, int]]:
    """Like `named_fields`, but it does not look into storage."""
    for member in record.fields:
        if inner := anonymous_record(api, member):
            for nested, offset in reachable_fields(api, inner):
                yield nested, member.offset + offset
        else:
            yield member, member.offset
