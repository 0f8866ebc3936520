"""The closure that stands for a callback, and the C function that forwards to it."""

from cudnngen import roles
from cudnngen.targets.rust.checked.scope import Scope
from cudnngen.targets.rust.formatting import listing


def received(role: roles.Role, name: str, scope: Scope) -> tuple[str, str] | None:
    """The type and the value that a closure gets for one of C's arguments."""
    match role:
        case roles.Value(type=type_):
            return scope.type(type_), name
        case roles.InRecord(type=type_):
            return f"Option<&{scope.type(type_)}>", f"unsafe {{ {name}.as_ref() }}"
        case roles.InString(lines=lines):
            read = "lines_at" if lines else "text_at"
            return "&str", f"&unsafe {{ values::{read}({name}) }}"
    return None


def closure_type(callback: roles.Callback, scope: Scope) -> str:
    given = (received(each.role, "", scope) for each in callback.arguments)
    return f"dyn Fn({', '.join(each[0] for each in given if each)}) + Send + Sync"


def forwarder(callback: roles.Callback, scope: Scope) -> list[str]:
    """The items that open a setter's body."""
    names = scope.parameters(callback.arguments)
    parameters: list[str] = []
    values: list[str] = []
    for parameter, _, role in callback.arguments:
        name = names[parameter.name]
        given = received(role, name, scope)
        parameters.append(f"{name if given else '_'}: {scope.type(parameter.type)}")
        values += given[1:] if given else ()
    return [
        f"    static SLOT: callback::Slot<{closure_type(callback, scope)}> =",
        "        callback::Slot::new();",
        listing('unsafe extern "C" fn forward(', parameters, ") {", "    "),
        listing("SLOT.run(|closure| closure(", values, "));", "        "),
        "    }",
    ]
