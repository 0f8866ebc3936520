"""What the documentation of a checked call says. Each language adds its own markup.

`names` maps a call's variables to their names in the language.
"""

from collections.abc import Iterator, Mapping

from cudnngen import roles
from cudnngen.ir import Doc, Function, Paragraph, ParameterDoc, ReturnDoc
from cudnngen.ir.c_syntax import declare
from cudnngen.plans.checked_api import CheckedApi
from cudnngen.roles import Argument, Call, Name

ACCESS = {"in": "read", "out": "written", "in,out": "read and written"}
THREADS = {
    "shared": "Threads may share it while none of them changes it.",
    "exclusive": "Only one thread at a time may use it.",
    "confined": "It must stay on one thread, together with the handles that it keeps.",
}


def documented(
    call: Call, names: Mapping[Name, str], *, with_duties: bool = False
) -> Function:
    """The function, with a comment that fits the checked call.

    A language that lists the `duties` need not repeat them here.
    """
    function, doc = call.function, call.function.doc or Doc()
    texts = {each.name: each.text for each in doc.parameters}
    parameters = []
    for each in call.inputs:
        text = texts.get(each.parameter.name, "")
        if not with_duties and (note := "; ".join(notes(each.role, call, names))):
            text = f"{text} ({note})" if text else note
        if text:
            parameters.append(ParameterDoc(names[each.name], text))
    returns = doc.returns
    if (outputs := call.outputs) or call.returns == "status":
        is_several = len(outputs) > 1
        returns = tuple(
            ReturnDoc(texts[parameter.name], names[name] if is_several else None)
            for parameter, name, _ in outputs
            if parameter.name in texts
        )
    added = [f"Calls {function.name}.", call.note]
    if call.mode:
        handle = names[call.argument(call.mode.asked.descriptor).name]
        added.append(f"It is refused unless {handle} is in {call.mode.needed.name}.")
    if call.hazard and not with_duties:
        added.append(f"The library may crash unless this holds. {call.hazard}")
    ours = tuple(Paragraph(" ".join(e.split())) for e in added if e)
    doc = doc.replace(
        paragraphs=doc.paragraphs + ours, parameters=tuple(parameters), returns=returns
    )
    return function.replace(doc=doc)


def notes(role: roles.Role, call: Call, names: Mapping[Name, str]) -> Iterator[str]:
    if isinstance(role, roles.Memory):
        yield ACCESS[role.direction] if role.touched else "not accessed"
        if role.descriptor:
            yield f"laid out by {names[call.argument(role.descriptor).name]}"
    if keeper := getattr(role, "kept_by", None):
        yield f"kept alive by {names[call.argument(keeper).name]}"
    if getattr(role, "nullable", isinstance(role, roles.Foreign | roles.Callback)):
        yield "may be null"


def duties(call: Call, names: Mapping[Name, str], checked: CheckedApi) -> list[str]:
    """What a caller must see to, because no wrapper can. A safe call has none."""
    quoted = {each.parameter.name: f"`{names[each.name]}`" for each in call.arguments}
    found = [e for each in call.inputs for e in duties_for(each, call, quoted, checked)]
    if call.hazard:
        found.append(call.hazard)
    if call.uses_device_memory:
        if any(isinstance(each.role, roles.Object) for each in call.inputs[1:]):
            found.append("Each descriptor that is read must have been set.")
        found.append(
            "The device may use memory after the call returns, including memory whose "
            "address an argument holds. Until that work has finished, the memory must "
            "stay allocated and nothing may race with it. Its size, and any index or "
            "length stored in it, must agree with the other arguments."
        )
    if not (found or call.is_reviewed):
        found.append(
            "The profile has not reviewed this function, which may be newer. Its "
            "signature here must agree with the library's manual."
        )
    return found


def duties_for(
    argument: Argument, call: Call, quoted: Mapping[str, str], checked: CheckedApi
) -> Iterator[str]:
    name, role = quoted[argument.parameter.name], argument.role
    has_attributes = checked.roles.attributes_of
    match role:
        case roles.Memory():
            place = "host or device" if role.on_host else "device"
            text = f"{name} must be {'null or ' * role.nullable}{place} memory"
            if role.descriptor:
                text += f" laid out by {quoted[role.descriptor]}"
            if role.size:
                text += f" of {quoted[role.size]} bytes"
            if role.touched:
                text += f". It is {ACCESS[role.direction]}"
            if role.blend:
                text += f", and also read unless {quoted[role.blend]} is 0"
            if role.kept_by:
                text += f". It must stay for as long as {quoted[role.kept_by]} is used"
                text += ", even if a later call passes null" * role.nullable
            yield f"{text}."
        case roles.Value(is_address=True):
            yield f"{name} must be the address of enough device memory."
        case roles.KernelArguments():
            yield f"{name} must be as many, and of the types, that the kernel takes."
        case roles.InBytes(counter=None):
            yield f"{name} must be whole and well formed: its size is not passed."
        case roles.Foreign(type=type_, kept_by=keeper):
            until = f", for as long as {quoted[keeper]} has it" if keeper else ""
            yield f"{name} must be a valid `{declare(type_)}`{until}."
        case roles.Object(mutated=True) if has_attributes(role.handle):
            yield (
                f"{name} must have a valid value for each attribute that its kind "
                "requires. The library does not check them all."
            )
        case roles.Object() | roles.Objects() if has_attributes(role.handle):
            yield f"{name} must be finalized, and of the kind that it is for."
    changed = role.handle if isinstance(role, roles.Object) and role.mutated else None
    if changed in checked.aliased and call.uses_device_memory:
        yield f"No other thread may use {name}, or an object that keeps it."
