"""The roles of one function. Arrays and memory have modules of their own."""

from collections.abc import Mapping, Sequence

from cudnngen import ir
from cudnngen.profiles import matches
from cudnngen.profiles.roles_section import RoleName
from cudnngen.roles import parameters as role
from cudnngen.roles.arrays import add_array
from cudnngen.roles.conventions import (
    check_single_outputs,
    is_count,
    proven_role,
    read_through,
)
from cudnngen.roles.library_facts import Library, Unsure
from cudnngen.roles.memory import add_scales, element, memory
from cudnngen.roles.model import Call, HandleType, Returns
from cudnngen.roles.names import distinct
from cudnngen.roles.parameters import Argument, Role
from cudnngen.roles.pointer_modes import mode_of, move_to_device
from cudnngen.roles.references import bad_references
from cudnngen.roles.signature import (
    CHARACTERS,
    TEXT,
    Signature,
    is_address_output,
    is_void,
    stated,
    target,
)
from cudnngen.roles.unkept_facts import unkept_facts


def call_of(function: ir.Function, library: Library, on_device: bool = False) -> Call:
    """The function with its roles. Raises `Unsure` rather than guess one.

    `on_device` makes device memory of the pointers that follow a pointer mode.
    """
    signature = Signature(function, library)
    if on_device:
        move_to_device(signature)
    roles = roles_of(signature)
    call = Call(
        function,
        library.name_of(function),
        arguments_of(function.parameters, roles, library),
        returns_of(function, library),
        uses_device_memory=matches(signature.name, library.section.indirect)
        or any(holds_address(each, library) for each in roles.values()),
        hazard=library.remark(library.section.hazards, function),
        mode=mode_of(signature, roles),
        is_reviewed=library.is_reviewed(function),
    )
    if call.returns in ("value", "text") and call.outputs:
        raise Unsure("its result may tell whether its outputs were written", "result")
    reasons = [*bad_references(call, library)]
    if not reasons and library.profile.format > 1:  # Format 1 ignored such facts.
        if signature.verb == "destroy":
            raise Unsure("it may destroy something that is in use", "destroys")
        reasons += unkept_facts(signature, call)
    if reasons:
        raise Unsure(reasons[0])
    return call


def check_wrappable(function: ir.Function, library: Library) -> None:
    """Raises `Unsure` for a function that is raw-only whatever its roles are."""
    if reason := library.remark(library.section.raw_only, function):
        raise Unsure(reason, "listed")
    if function.variadic:
        raise Unsure("it takes a variable number of arguments", "variadic")


def roles_of(signature: Signature) -> dict[str, Role]:
    kinds: dict[str, RoleName] = {}
    doubts: dict[str, Unsure] = {}
    for each in signature.parameters:
        try:
            kinds[each.name] = signature.facts[each.name].role or proven_role(
                signature, each
            )
        except Unsure as doubt:
            doubts[each.name] = doubt
    roles: dict[str, Role] = {}
    # An array gives roles to the parameters that count it, which settles their doubts.
    for name in (
        name for name in kinds if kinds[name] in ("array", "strings", "bytes")
    ):
        add_array(signature, signature.by_name[name], roles)
    for name in doubts:
        if name not in roles:
            raise doubts[name]
    counters = {getattr(each, "counter", None) for each in roles.values()}
    counters |= {each.size for each in signature.facts.values()}
    for each in [each for each in signature.parameters if each.name not in roles]:
        is_explained = each.name in counters or signature.facts[each.name].role
        if not is_explained and is_count(signature, each):
            reason = f"{each.name} seems to count an array, but none is declared"
            raise Unsure(reason, "role", each.name)
        if kinds[each.name] != "scale":
            roles[each.name] = built(kinds[each.name], each, signature, kinds)
    if scales := [name for name in kinds if name not in roles]:
        add_scales(signature, scales, roles)
    if signature.library.profile.format > 1:
        check_single_outputs(signature, roles)
    return roles


def built(
    kind: RoleName,
    parameter: ir.Parameter,
    signature: Signature,
    kinds: Mapping[str, RoleName],
) -> Role:
    library, type_ = signature.library, ir.with_const(parameter.type, False)
    pointed = ir.with_const(target(parameter) or type_, False)
    typedef, facts = library.handle_of(pointed), signature.facts[parameter.name]
    match kind:
        case "value" | "address":
            is_device = signature.is_device_memory(parameter)
            is_listed = is_device and library.is_integer(type_)
            return role.Value(type_, is_address=kind == "address" or is_listed)
        case "object":
            return object_role(signature, parameter)
        case "foreign" if typedef:
            is_stream = matches(typedef.name, signature.conventions.streams)
            return role.Foreign(type_, signature.keeper_of(parameter), is_stream)
        case "foreign" if is_address_output(parameter):
            return role.OutForeign(pointed)
        case "foreign":
            return role.Foreign(type_, signature.keeper_of(parameter))
        case "callback" if callback := library.callback_of(type_):
            created = next((name for name in kinds if kinds[name] == "created"), None)
            keeper = signature.keeper_of(parameter) or created or signature.subject
            return role.Callback(type_, callback_arguments(callback, library), keeper)
        case "memory":
            return memory(signature, parameter)
        case "element":
            return element(signature, parameter)
        case "factor" if is_void(pointed):
            return element(signature, parameter)
        case "factor" if library.is_plain(pointed):
            return role.InNumber(pointed)
        case "record" | "factor":
            by_value = target(parameter) is None
            nullable = signature.is_nullable(parameter.name) and not by_value
            return role.InRecord(pointed, by_value, nullable)
        case "arguments":
            return role.KernelArguments()
        case "buffer" if library.section.buffer and facts.size:
            return role.CreatedBuffer(pointed, facts.size)
        case "out" if pointed == TEXT:
            return role.OutText(pointed)
        case "string":
            return role.InString(parameter.type)
        case "out" if is_address_output(parameter):
            before = (each.name for each in signature.before(parameter))
            within = next((name for name in before if kinds[name] == "memory"), None)
            return role.OutAddress(within)
        case "out":
            return role.OutForeign(pointed) if typedef else role.Out(pointed)
        case "created" if typedef:
            return role.Created(typedef.name)
        case "borrowed" if typedef and signature.subject:
            nullable = facts.nullable is not False
            return role.Borrowed(typedef.name, signature.subject, nullable)
        case "user_data":
            return role.UserData(parameter.type)
        case "unused":
            return role.Null(parameter.type, library.is_integer(type_))
    raise Unsure(f"{parameter.name} cannot have the role {kind} here")


def arguments_of(
    parameters: Sequence[ir.Parameter], roles: Mapping[str, Role], library: Library
) -> tuple[Argument, ...]:
    names = distinct(library.namer.split(each.name) for each in parameters)
    return tuple(
        Argument(each, name, roles[each.name])
        for each, name in zip(parameters, names, strict=True)
    )


def returns_of(function: ir.Function, library: Library) -> Returns:
    match function.returns:
        case ir.Named(name=name) if name == library.profile.status_type:
            return "status"
        case ir.Primitive(name="void"):
            return "nothing"
        case ir.Pointer(to=text) if text == CHARACTERS and library.conventions.strings:
            return "text"
        case other if library.is_plain(other):
            return "value"
    raise Unsure("who owns its result is unknown", "result")


def holds_address(found: Role, library: Library) -> bool:
    match found:
        case role.InRecord(type=type_) | role.InArray(element=type_):
            return library.may_hold_address(type_)
        case role.Value():
            return found.is_address
    return isinstance(found, role.Memory | role.KernelArguments)


def object_role(signature: Signature, parameter: ir.Parameter) -> role.Object:
    handle, facts = signature.handles[parameter.name], signature.facts[parameter.name]
    changed = facts.changed
    if changed is None:
        changed = is_changed(signature, parameter)
    return role.Object(
        handle.typedef,
        changed,
        bool(facts.nullable),
        kept_by=signature.keeper_of(parameter),
        rewritten=changed and not facts.nullable and is_named_after(signature, handle),
        was_required=bool(facts.nullable and facts.was_required and not changed),
    )


def is_changed(signature: Signature, parameter: ir.Parameter) -> bool:
    if parameter.type.const:
        return False
    if signature.verb == "set":
        return parameter.name == signature.subject
    if signature.verb == "fill":
        return not signature.is_context(parameter.name)
    # A getter that returns an address describes it in the descriptor just before.
    return parameter.name in signature.descriptors and any(
        is_address_output(each) and signature.before(each)[0] is parameter
        for each in signature.parameters[1:]
    )


def is_named_after(signature: Signature, handle: HandleType) -> bool:
    """As `SetXDescriptor` and `SetXDescriptor_v8` are, but not `SetXDescriptorMode`."""
    words = signature.library.namer.short(signature.name).words
    revisions = signature.conventions.revisions
    nouns = [each for each in words if not matches(each, revisions)]
    return nouns[-1:] == [handle.name.words[-1]]


def callback_arguments(typedef: ir.Typedef, library: Library) -> tuple[Argument, ...]:
    function = typedef.signature
    if function is None or not is_void(function.returns):
        raise Unsure(
            f"what a failed {typedef.name} should return is unknown", "callback"
        )
    roles = {
        each.name: received(each, typedef, library) for each in function.parameters
    }
    return arguments_of(function.parameters, roles, library)


def received(parameter: ir.Parameter, callback: ir.Typedef, library: Library) -> Role:
    kind, pointed = stated(callback.name, parameter, library).role, target(parameter)
    if library.is_plain(parameter.type):
        return role.Value(ir.with_const(parameter.type, False))
    if kind == "unused":
        return role.Null(parameter.type)
    if kind == "user_data" or (is_void(pointed) and library.conventions.user_data):
        return role.UserData(parameter.type)
    try:
        kind = kind or read_through(parameter, library)
    except Unsure as doubt:
        raise Unsure(str(doubt), "callback", parameter.name) from None
    if kind == "record" and pointed:
        return role.InRecord(ir.with_const(pointed, False))
    if kind in ("string", "lines"):
        return role.InString(parameter.type, lines=kind == "lines")
    raise Unsure(f"{parameter.name} of {callback.name} cannot have the role {kind}")
