"""Rules for a whole function. Arrays and memory have theirs in modules of their own."""

import re
from collections.abc import Mapping, Sequence

from cudnngen.ir import (
    Function,
    Named,
    Parameter,
    Pointer,
    Primitive,
    Record,
    Type,
    Typedef,
    with_const,
)
from cudnngen.roles import parameters as role
from cudnngen.roles.arrays import find_arrays
from cudnngen.roles.library import Library, Unsure
from cudnngen.roles.memory import find_memory
from cudnngen.roles.model import Call, HandleType, Returns
from cudnngen.roles.names import Name, distinct
from cudnngen.roles.parameters import Argument, Role
from cudnngen.roles.signature import (
    FILLERS,
    GETTERS,
    SETTERS,
    Signature,
    is_address_output,
    is_void,
    target,
)

CHARACTERS = Primitive("char", const=True)
REVISION = re.compile(r"ex|v\d+")


def call_of(function: Function, library: Library) -> Call:
    """The function with its roles. Raises `Unsure` rather than guess one."""
    signature = Signature(function, library)
    roles: dict[str, Role] = {}
    find_unused(signature, roles)
    find_memory(signature, roles)
    find_arrays(signature, roles)
    for each in function.parameters:
        if each.name not in roles:
            rule = by_pointer if isinstance(each.type, Pointer) else by_value
            roles[each.name] = rule(signature, each)
    call = Call(
        function,
        Name(signature.words),
        arguments_of(function.parameters, roles, library),
        returns_of(function, library),
        uses_device_memory=function.name in library.indirect
        or any(holds_addresses(each, library) for each in roles.values()),
        hazard=library.exceptions.hazards.text(function.name),
    )
    if call.returns in ("value", "text") and call.outputs:
        raise Unsure("its result may tell whether its outputs were written")
    return call


def arguments_of(
    parameters: Sequence[Parameter], roles: Mapping[str, Role], library: Library
) -> tuple[Argument, ...]:
    names = distinct(library.namer.split(each.name) for each in parameters)
    return tuple(
        Argument(each, name, roles[each.name])
        for each, name in zip(parameters, names, strict=True)
    )


def returns_of(function: Function, library: Library) -> Returns:
    match function.returns:
        case Named(name=name) if name == library.profile.status_type:
            return "status"
        case Primitive(name="void"):
            return "nothing"
        case Pointer(to=pointed) if pointed == CHARACTERS:
            return "text"
        case other if library.is_plain(other):
            return "value"
    raise Unsure("who owns its result is unknown")


def holds_addresses(found: Role, library: Library) -> bool:
    if isinstance(found, role.InRecord):
        held = library.api.held_by_value(found.type)
        return any(isinstance(each, Pointer) for each in held)
    return isinstance(found, role.Memory)


def find_unused(signature: Signature, roles: dict[str, Role]) -> None:
    """Add the pointers that the library does not follow."""
    untyped = [each for each in signature.pointers if is_void(target(each))]
    if len(untyped) == 1 and any(
        callback_type(each.type, signature.library) for each in signature.parameters
    ):
        roles[untyped[0].name] = role.UserData(untyped[0].type)
    for each in signature.pointers:
        if signature.exceptions.unused.get(signature.name, each.name):
            roles[each.name] = role.Null(each.type)


def callback_type(type_: Type, library: Library) -> Typedef | None:
    typedef = library.api.by_name[type_.name] if isinstance(type_, Named) else None
    return typedef if isinstance(typedef, Typedef) and typedef.signature else None


def by_value(signature: Signature, parameter: Parameter) -> Role:
    library, type_ = signature.library, with_const(parameter.type, False)
    if handle := signature.handles.get(parameter.name):
        if signature.verb == "destroy":
            raise Unsure(f"it may destroy {parameter.name}")
        mutated = is_mutated(signature, parameter)
        nullable = signature.is_nullable(parameter.name)
        return role.Object(
            handle.typedef,
            mutated,
            nullable,
            kept_by=signature.keeper_of(parameter),
            rewritten=mutated and not nullable and is_named_after(signature, handle),
        )
    if library.is_plain(type_):
        return role.Value(type_)
    if typedef := library.handle_of(type_):
        if typedef.foreign:
            return role.Foreign(type_, signature.keeper_of(parameter))
        raise Unsure(f"no pair of functions creates and destroys one {typedef.name}")
    if typedef := callback_type(type_, library):
        return callback(typedef, library)
    raise Unsure(f"what {parameter.name} holds is unknown")


def is_mutated(signature: Signature, parameter: Parameter) -> bool:
    if signature.exceptions.filled.get(signature.name, parameter.name):
        return True
    if parameter.type.const:
        return False
    if signature.verb in SETTERS:
        return parameter.name == signature.subject
    if signature.verb in FILLERS:
        return signature.handles[parameter.name].typedef != signature.library.context
    # A getter that returns an address describes it in the descriptor just before.
    return parameter.name in signature.descriptors and any(
        is_address_output(each) and signature.before(each)[0] is parameter
        for each in signature.parameters[1:]
    )


def is_named_after(signature: Signature, handle: HandleType) -> bool:
    """As `SetXDescriptor` and `SetXDescriptor_v8` are, but not `SetXDescriptorMode`."""
    nouns = [word for word in signature.words if not REVISION.fullmatch(word)]
    return nouns[-1:] == [handle.name.words[-1]]


def by_pointer(signature: Signature, parameter: Parameter) -> Role:
    library, pointed = signature.library, target(parameter)
    assert pointed is not None
    if pointed.const:
        return read_through(parameter, library)
    typedef = library.handle_of(pointed)
    handle = library.handles.get(typedef.name) if typedef else None
    if handle and handle.create is signature.function:
        return role.Created(handle.typedef)
    if signature.verb not in GETTERS | FILLERS:
        raise Unsure(f"{parameter.name} may be an output or an array")
    if handle and signature.subject and signature.verb == "get":
        return role.Borrowed(handle.typedef, signature.subject)
    if typedef and typedef.foreign:
        return role.OutForeign(pointed)
    if is_address_output(parameter) and signature.has_context:
        untyped = (p.name for p in signature.before(parameter) if is_void(target(p)))
        return role.OutAddress(next(untyped, None))
    record = library.api.definition(pointed)
    if library.is_plain(pointed) or (
        isinstance(record, Record) and is_plain_data(record, library)
    ):
        return role.Out(pointed)
    raise Unsure(f"who owns what {parameter.name} returns is unknown")


def is_plain_data(record: Record, library: Library) -> bool:
    return not any(
        isinstance(each, Pointer)
        or (isinstance(inner := library.api.definition(each), Record) and inner.union)
        for each in library.api.held_by_value(Named(record.name))
    )


def read_through(parameter: Parameter, library: Library) -> Role:
    pointed = target(parameter)
    if pointed == CHARACTERS:
        return role.InString(parameter.type)
    if pointed and isinstance(library.api.definition(pointed), Record):
        return role.InRecord(with_const(pointed, False))
    raise Unsure(f"what {parameter.name} points to is unknown")


def callback(typedef: Typedef, library: Library) -> role.Callback:
    signature = typedef.signature
    if signature is None or not is_void(signature.returns):
        raise Unsure(f"what a failed {typedef.name} should return is unknown")
    roles: dict[str, Role] = {}
    for each in signature.parameters:
        if library.is_plain(each.type):
            roles[each.name] = role.Value(with_const(each.type, False))
        elif is_void(target(each)):
            roles[each.name] = role.UserData(each.type)
        elif library.exceptions.lines.get(typedef.name, each.name):
            roles[each.name] = role.InString(each.type, lines=True)
        else:
            roles[each.name] = read_through(each, library)
    arguments = arguments_of(signature.parameters, roles, library)
    return role.Callback(Named(typedef.name), arguments)
