"""The C functions through which the library calls a user's closures."""

from typing import NamedTuple

from cudnngen import roles
from cudnngen.plans import steps
from cudnngen.targets.rust.checked.scope import Scope


class Forwarder(NamedTuple):
    """The C function that hands a callback's arguments to the user's closure."""

    module: str
    closure: str  # Its type.
    parameters: list[str]
    token: str
    values: list[str]
    per_object: bool


def received(role: roles.Role, name: str, scope: Scope) -> tuple[str, str] | None:
    """The type and the value that a closure gets for one of C's arguments."""
    match role:
        case roles.Value():
            return scope.type(role.type), name
        case roles.InRecord():
            return f"Option<&{scope.type(role.type)}>", f"unsafe {{ {name}.as_ref() }}"
        case roles.InString():
            read = "lines_at" if role.lines else "text_at"
            return "&str", f"&unsafe {{ values::{read}({name}) }}"
    return None


def closure_type(callback: roles.Callback, scope: Scope) -> str:
    given = (received(each.role, "", scope) for each in callback.arguments)
    return f"dyn Fn({', '.join(each[0] for each in given if each)}) + Send + Sync"


def forwarder(slot: steps.Slot, scope: Scope) -> Forwarder:
    callback = slot.callback
    names = scope.variables(each.name for each in callback.arguments)
    parameters: list[str] = []
    values: list[str] = []
    for parameter, name, role in callback.arguments:
        given = received(role, names[name], scope)
        is_used = given or name == slot.token
        declared = names[name] if is_used else "_"
        parameters.append(f"{declared}: {scope.type(parameter.type)}")
        values += given[1:] if given else ()
    token = f"{names[slot.token]} as usize" if slot.token else "0"
    closure = closure_type(callback, scope)
    return Forwarder(
        slot.name.snake, closure, parameters, token, values, bool(callback.kept_by)
    )
