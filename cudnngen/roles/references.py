"""Roles name other parameters. A profile may have named one that cannot serve."""

from collections.abc import Iterator

from cudnngen.ir import Enum
from cudnngen.roles import parameters as role
from cudnngen.roles.lengths import (
    Asked,
    AskedOfLibrary,
    BytesIn,
    Length,
    Span,
    SumOf,
    ValueOf,
)
from cudnngen.roles.library_facts import Library
from cudnngen.roles.model import Call


def bad_references(call: Call, library: Library) -> Iterator[str]:
    roles = {each.parameter.name: each.role for each in call.arguments}

    def is_object(name: str) -> bool:
        return isinstance(found := roles[name], role.Object) and not found.nullable

    def counts(length: Length | None) -> bool:
        match length:
            case Asked(query=query, descriptor=name):
                return is_object(name) and library.is_integer(query.type)
            case AskedOfLibrary(query=query):
                return library.is_integer(query.type)
            case ValueOf(parameter=name):
                found = roles[name]
                return isinstance(found, role.Value) and library.is_integer(found.type)
            case SumOf(array=name):
                found = roles[name]
                return (
                    isinstance(found, role.InArray)
                    and library.is_integer(found.element)
                    and not isinstance(found.length, SumOf)
                )
        return True

    def is_enum(name: str) -> bool:
        found = roles.get(name)
        type_ = found.type if isinstance(found, role.Value) else None
        return type_ is not None and isinstance(library.api.definition(type_), Enum)

    def spans(span: Span) -> bool:
        size = span.element.parameter if isinstance(span.element, BytesIn) else None
        numbers = filter(None, (span.rows, span.columns, span.stride, size))
        kind = span.element.parameter if isinstance(span.element, ValueOf) else None
        return all(each in roles and counts(ValueOf(each)) for each in numbers) and all(
            map(is_enum, filter(None, (span.transposed, kind)))
        )

    for name, found in roles.items():
        keeper = getattr(found, "kept_by", None) or getattr(found, "owner", None)
        if keeper and (
            keeper == name
            or not (is_object(keeper) or isinstance(roles[keeper], role.Created))
        ):
            yield f"{keeper} cannot keep {name}"
        match found:
            case role.InArray() | role.Objects() | role.InStrings():
                is_counted = counts(found.length)
            case role.OutArray() | role.OutString() | role.OutBytes():
                is_counted = counts(found.capacity)
            case role.Memory(span=Span() as span):
                is_counted = spans(span)
            case role.Memory(size=str(size)) | role.CreatedBuffer(size=size):
                is_counted = size in roles and counts(ValueOf(size))
            case _:
                is_counted = True
        if not is_counted:
            yield f"the length of {name} is unknown"
        if isinstance(found, role.Scale | role.Element | role.OutElement):
            match found.data_type:
                case Asked(descriptor=source):
                    is_typed = is_object(source)
                case ValueOf(parameter=source):
                    is_typed = is_enum(source)
            if not is_typed:
                yield f"{source} cannot give the type of {name}"
