"""The classes through which the library calls a user's functions."""

from typing import NamedTuple

from cudnngen import ir, roles
from cudnngen.plans import Plan, steps
from cudnngen.targets.java.checked.scope import Scope, Unsupported
from cudnngen.targets.layout import call


class Entry(NamedTuple):
    """The class that C calls, and the interface of the user's function."""

    name: str
    raw: str
    typedef: str
    interface: str
    given: list[str]
    accepted: list[str]
    token: str
    values: list[str]
    per_object: bool
    clear: str


def entry(slot: steps.Slot, plan: Plan, scope: Scope) -> Entry:
    callback = slot.callback
    assert isinstance(callback.type, ir.Named)
    names = scope.variables(each.name for each in callback.arguments)
    given, accepted, values = [], [], []
    for parameter, variable, role in callback.arguments:
        name = names[variable]
        match role:
            case roles.Value():
                plain = scope.plain(role.type)
                raw, java, value = plain.primitive, plain.java, plain.from_raw(name)
            case roles.InRecord():
                java, raw = scope.record(role.type)
                if java == raw:
                    raise Unsupported(f"Java cannot copy {parameter.name}")
                value = f"Values.address({name}) == 0 ? null : {java}.fromRaw({name})"
            case roles.InString():
                raw, java = "BytePointer", "String"
                value = f"Values.{'lines' if role.lines else 'text'}({name})"
            case _:
                given.append(f"{scope.raw_class(parameter.type)} {name}")
                continue
        given.append(f"{raw} {name}")
        accepted.append(f"{java} {name}")
        values.append(value)
    zeros = (
        scope.plain(role.type).zero if isinstance(role, roles.Value) else "null"
        for _, _, role in plan.call.arguments
    )
    clear = call(f"() -> {scope.function(plan.call.function.name)}", *zeros)
    return Entry(
        f"{slot.name.pascal}Entry",
        scope.raw_class(callback.type),
        callback.type.name,
        scope.classes[callback.type.name],
        given,
        accepted,
        f"Values.address({names[slot.token]})" if slot.token else "0",
        values,
        per_object=bool(callback.kept_by),
        clear=str(clear) if slot.can_be_cleared else "null",
    )
