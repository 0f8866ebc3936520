"""What a caller must uphold. A function is `unsafe` exactly if there is something."""

from collections.abc import Iterator

from cudnngen import roles
from cudnngen.targets.rust.checked.wrapper import Wrapper

ACCESS = {"in": "read", "out": "written", "in,out": "read and written"}


def obligations(wrapper: Wrapper) -> list[str]:
    call, attributes = wrapper.call, wrapper.scope.roles.attributes
    found = [line for each in call.inputs for line in of_argument(each, wrapper)]
    untyped = [
        each
        for each in call.inputs
        if isinstance(each.role, roles.Object | roles.Objects)
        and attributes
        and each.role.handle == attributes.handle
    ]
    for parameter, _, role in untyped:
        name = f"`{wrapper.names[parameter.name]}`"
        if isinstance(role, roles.Object) and role.mutated:
            found.append(
                f"{name} must have a valid value for each attribute that its kind "
                "requires. The library follows some without looking."
            )
        else:
            found.append(f"{name} must be finalized, and of the kind that it is for.")
    if call.hazard:
        found.append(wrapper.scope.prose(call.hazard))
    if call.uses_device_memory:
        if any(isinstance(each.role, roles.Object) for each in call.inputs[1:]):
            found.append("Each descriptor that is read must have been set.")
        found.append(
            "The device may use memory after the call returns, also any whose address "
            "an argument holds. Until that work has finished, the memory must stay "
            "allocated and nothing may race with it. Its size, and any index or length "
            "stored in it, must agree with the other arguments."
        )
    return found


def of_argument(argument: roles.Argument, wrapper: Wrapper) -> Iterator[str]:
    def code(c_name: str) -> str:
        return f"`{wrapper.names[c_name]}`"

    name, role = code(argument.parameter.name), argument.role
    match role:
        case roles.Memory():
            text = f"{name} must be {'null or ' * role.nullable}device memory"
            if role.descriptor:
                text += f" laid out by {code(role.descriptor)}"
            if role.size:
                text += f" of {code(role.size)} bytes"
            if role.touched:
                text += f". It is {ACCESS[role.direction]}"
            if role.blend:
                text += f", and also read unless {code(role.blend)} is 0"
            if role.kept_by:
                text += f". It must stay for as long as {code(role.kept_by)} is used"
            yield f"{text}."
        case roles.Foreign(type=type_, kept_by=keeper):
            until = f", for as long as {code(keeper)} has it" if keeper else ""
            kind = wrapper.scope.type(type_).removeprefix("sys::")
            yield f"{name} must be a valid `{kind}`{until}."
        case (
            roles.Object()
        ) if wrapper.call.uses_device_memory and wrapper.needs_sole_use(role):
            yield f"No other thread may use {name}, or an object that keeps it."
