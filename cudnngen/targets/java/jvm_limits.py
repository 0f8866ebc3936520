"""What C can declare and the JVM cannot hold."""

from collections.abc import Iterable

from cudnngen import ir
from cudnngen.targets.api_queries import without_variadics
from cudnngen.targets.java.literals import as_number, java_primitive

MAX_SLOTS = 255  # For a method's parameters, with one for `this`.


def supported(api: ir.Api) -> ir.Api:
    api = without_variadics(api, "JavaCPP cannot pass a variable number of arguments")
    reasons = {}
    for each in api.declarations:
        match each:
            case ir.Function() | ir.Macro():
                parameters, room = each.parameters, MAX_SLOTS
            case ir.Typedef(signature=signature) if signature:
                parameters, room = signature.parameters, MAX_SLOTS - 1
            case _:
                continue
        if 2 * len(parameters) <= room:
            continue
        if (needed := slots(api, (p.type for p in parameters))) > room:
            reasons[each.name] = (
                f"its parameters take {needed} slots, and the JVM allows {room}"
                " (a 64-bit number takes two)"
            )
    return api.without(reasons)


def slots(api: ir.Api, types: Iterable[ir.Type]) -> int:
    numbers = (as_number(api, each) for each in types)
    return sum(
        2 if number and java_primitive(number) in ("long", "double") else 1
        for number in numbers
    )
