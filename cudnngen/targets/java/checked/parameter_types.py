"""What a checked method takes for each role."""

from typing import assert_never

from cudnngen import ir, roles
from cudnngen.roles import Argument, Call
from cudnngen.targets.java.checked.scope import Scope, Unsupported

# JavaCPP writes no overload that has one of these beside an array of handles.
NOT_WITH_OBJECTS = (
    roles.Borrowed | roles.Created | roles.InString
    | roles.OutAddress | roles.OutForeign
)  # fmt: skip


def parameter_type(argument: Argument, call: Call, scope: Scope) -> str:
    role = argument.role
    assert isinstance(role, roles.Input)
    match role:
        case roles.Value() | roles.InNumber():
            return scope.plain(role.type).java
        case roles.InStrings():
            return "List<String>"
        case roles.InBytes():
            return "byte[]"
        case roles.KernelArguments():
            return "List<?>"
        case roles.InArray() if not scope.plain_or_none(role.element):
            return f"List<{scope.record(role.element)[0]}>"
        case roles.Object():
            return scope.classes[role.handle]
        case roles.Objects():
            others = (each.role for each in call.arguments)
            if any(isinstance(each, NOT_WITH_OBJECTS) for each in others):
                raise Unsupported("the raw layer has no overload that fits it")
            return f"List<{scope.classes[role.handle]}>"
        case roles.Foreign():
            return scope.raw_class(role.type)
        case roles.InArray():
            return scope.plain(role.element).sequence
        case roles.InRecord():
            return scope.record(role.type)[0]
        case roles.InString():
            return "String"
        case roles.Scale():
            return "double"
        case roles.Element():
            return "Number"
        case roles.Memory():
            return "DeviceMemory"
        case roles.Callback():
            assert isinstance(role.type, ir.Named)
            return scope.classes[role.type.name]
    assert_never(role)
