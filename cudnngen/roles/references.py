"""Roles name other parameters. A profile may have named one that cannot serve."""

from collections.abc import Iterator

from cudnngen.ir import Enum
from cudnngen.roles import parameters as role
from cudnngen.roles.lengths import Asked, Length, SumOf, ValueOf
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

    for name, found in roles.items():
        keeper = getattr(found, "kept_by", None) or getattr(found, "owner", None)
        if keeper and (
            keeper == name
            or not (is_object(keeper) or isinstance(roles[keeper], role.Created))
        ):
            yield f"{keeper} cannot keep {name}"
        match found:
            case role.InArray(length=length) | role.Objects(length=length):
                is_counted = counts(length)
            case role.OutArray(capacity=length) | role.OutString(capacity=length):
                is_counted = counts(length)
            case role.Memory(size=str(size)):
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
                    given = roles[source]
                    is_typed = isinstance(given, role.Value) and isinstance(
                        library.api.definition(given.type), Enum
                    )
            if not is_typed:
                yield f"{source} cannot give the type of {name}"
