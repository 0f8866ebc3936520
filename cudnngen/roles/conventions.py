"""The role that a library's conventions prove, where its profile states none."""

from collections.abc import Mapping

from cudnngen.ir import Named, Parameter, Pointer, Primitive, Record, Type, with_const
from cudnngen.profiles import matches
from cudnngen.profiles.roles_section import RoleName
from cudnngen.roles.library_facts import Library, Unsure
from cudnngen.roles.parameters import Borrowed, Out, OutForeign, Role
from cudnngen.roles.signature import (
    CHARACTERS,
    TEXT,
    Signature,
    is_address_output,
    is_void,
    target,
)


def proven_role(signature: Signature, parameter: Parameter) -> RoleName:
    pointed = target(parameter)
    if pointed is None:
        return by_value(signature, parameter)
    if is_void(pointed):
        return untyped(signature, parameter)
    if isinstance(pointed, Primitive) and signature.is_device_memory(parameter):
        return "memory"
    if is_array(signature, parameter, pointed):
        if not pointed.const and signature.verb not in ("get", "find"):
            raise Unsure(
                f"{parameter.name} may be read as well as written",
                "role",
                parameter.name,
            )
        return "array"
    if pointed.const:
        return read_through(parameter, signature.library)
    return written_through(signature, parameter, pointed)


def by_value(signature: Signature, parameter: Parameter) -> RoleName:
    library, name = signature.library, parameter.name
    if name in signature.handles:
        if signature.verb == "destroy":
            raise Unsure(f"it may destroy {name}", "destroys", name)
        if signature.verb is None:
            raise Unsure(f"it may change, keep or destroy {name}", "verb", name)
        return "object"
    if library.is_plain(parameter.type):
        is_address = library.is_address(parameter.type)
        if is_address is None:
            raise Unsure(f"{name} may be a number or an address", "role", name)
        return "address" if is_address else "value"
    if typedef := library.handle_of(parameter.type):
        if library.is_unowned(typedef):
            return "foreign"
        reason = f"no pair of functions creates and destroys one {typedef.name}"
        raise Unsure(reason, "lifetime", name)
    if library.callback_of(parameter.type):
        return "callback"
    if library.is_record(parameter.type) and signature.conventions.structs_by_value:
        return "record"
    raise Unsure(f"what {name} holds is unknown", "role", name)


def untyped(signature: Signature, parameter: Parameter) -> RoleName:
    conventions, parameters = signature.conventions, signature.parameters
    if (
        conventions.user_data
        and any(signature.library.callback_of(each.type) for each in parameters)
        and sum(is_void(target(each)) for each in parameters) == 1
    ):
        return "user_data"
    if conventions.device_pointers or signature.is_device_memory(parameter):
        return "memory"
    raise Unsure(f"what {parameter.name} points to is unknown", "role", parameter.name)


def is_array(signature: Signature, parameter: Parameter, pointed: Type) -> bool:
    if isinstance(pointed, Primitive) and pointed.name == "char":
        return not pointed.const
    rule = signature.length_rule(parameter)
    if parameter.array or rule.counter or rule.fixed or rule.sum:
        return True
    if rule.ask and not is_named_as_count(signature, parameter):
        return True
    if signature.library.is_record(pointed):
        return any(is_count(signature, each) for each in signature.before(parameter))
    return pointed.const


def is_count(signature: Signature, parameter: Parameter) -> bool:
    is_integer = signature.library.is_integer(parameter.type)
    return is_integer and is_named_as_count(signature, parameter)


def is_named_as_count(signature: Signature, parameter: Parameter) -> bool:
    name = signature.library.namer.split(parameter.name)
    return matches(name.snake, signature.conventions.counts)


def check_single_outputs(signature: Signature, roles: Mapping[str, Role]) -> None:
    """In `get(item *items, size_t *count)`, `count` is likely that of `items`."""
    assumed = [
        each
        for each in signature.parameters
        if isinstance(roles[each.name], Out | OutForeign | Borrowed)
        and not signature.facts[each.name].role
    ]
    for count in assumed:
        others = [each.name for each in assumed if each is not count]
        is_integer = signature.library.is_integer(target(count))
        if others and is_integer and is_named_as_count(signature, count):
            reason = f"{count.name} seems to count {others[0]}, which may be an array"
            raise Unsure(reason, "role", others[0])


def read_through(parameter: Parameter, library: Library) -> RoleName:
    pointed = target(parameter)
    if pointed == CHARACTERS and library.conventions.strings:
        return "string"
    if library.is_record(pointed) and library.conventions.single_pointers:
        return "record"
    raise Unsure(f"what {parameter.name} points to is unknown", "role", parameter.name)


def written_through(
    signature: Signature, parameter: Parameter, pointed: Type
) -> RoleName:
    library, name = signature.library, parameter.name
    typedef = library.handle_of(pointed)
    handle = library.handles.get(typedef.name) if typedef else None
    if handle and handle.create is signature.function:
        return "created"
    if (
        signature.verb not in ("get", "find", "fill")
        or not signature.conventions.single_pointers
        or (name, with_const(pointed, False)) in library.set_as_arrays
    ):
        raise Unsure(f"{name} may be an output or an array", "role", name)
    if handle and signature.subject and signature.verb == "get":
        return "borrowed"
    if (
        (typedef and library.is_unowned(typedef))
        or (pointed == TEXT and signature.conventions.strings)
        or (is_address_output(parameter) and signature.has_context)
        or library.is_plain(pointed)
        or is_plain_record(pointed, library)
    ):
        return "out"
    raise Unsure(f"who owns what {name} returns is unknown", "role", name)


def is_plain_record(type_: Type, library: Library) -> bool:
    api = library.api
    return isinstance(record := api.definition(type_), Record) and not any(
        isinstance(each, Pointer)
        or (isinstance(inner := api.definition(each), Record) and inner.union)
        for each in api.held_by_value(Named(record.name))
    )
