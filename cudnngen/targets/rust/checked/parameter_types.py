"""What a checked function takes for each role."""

from typing import assert_never

from cudnngen import ir, roles
from cudnngen.roles import Argument
from cudnngen.targets.rust.checked.forwarders import closure_type
from cudnngen.targets.rust.checked.scope import Scope


def parameter_type(argument: Argument, scope: Scope) -> str:
    role = argument.role
    assert isinstance(role, roles.Input)
    match role:
        case roles.Foreign(is_stream=True) if scope.takes_owned:
            return f"impl Into<{scope.type(role.type)}>"
        case roles.Value() | roles.Foreign():
            return scope.type(role.type)
        case roles.Object():
            borrowed = f"&{'mut ' * role.mutated}{scope.classes[role.handle]}"
            return f"Option<{borrowed}>" if is_option(role) else borrowed
        case roles.Objects():
            return f"&[&{scope.classes[role.handle]}]"
        case roles.InArray():
            return f"&[{scope.type(role.element)}]"
        case roles.InRecord():
            record = f"{'&' * (not role.by_value)}{scope.type(role.type)}"
            return f"Option<{record}>" if role.nullable else record
        case roles.InNumber():
            return scope.type(role.type)
        case roles.InString():
            return "&str"
        case roles.InStrings():
            return "&[&str]"
        case roles.InBytes():
            return "&[u8]"
        case roles.KernelArguments():
            return "&[&dyn KernelArgument]"
        case roles.Scale() | roles.Element():
            return "Option<f64>" if getattr(role, "nullable", False) else "f64"
        case roles.Memory():
            raw = scope.type(ir.with_const(argument.parameter.type, False))
            return f"impl DeviceMemory<{raw}>" if scope.takes_owned else raw
        case roles.Callback():
            return f"Option<Box<{closure_type(role, scope)}>>"
    assert_never(role)


def is_option(role: roles.Object) -> bool:
    """Making a released parameter an `Option` would break its callers."""
    return role.nullable and not role.was_required
