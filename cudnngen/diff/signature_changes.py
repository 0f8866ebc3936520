"""Changes to what can be called: functions, their aliases and function-like macros."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from cudnngen import ir
from cudnngen.diff import effects
from cudnngen.diff.changes import Detail, became
from cudnngen.diff.type_changes import Types, written


def function_details(
    types: Types, old: ir.Function, new: ir.Function
) -> Iterator[Detail]:
    yield from call_details(types, old, new)
    if old.symbol != new.symbol:
        exported = {each.symbol for each in types.new.functions}
        # Built programs still call the old symbol, so they work while it is exported.
        effect = effects.NOTABLE if old.symbol in exported else effects.BINARIES
        yield became("the symbol", old.symbol, new.symbol, effect)


def macro_details(types: Types, old: ir.Macro, new: ir.Macro) -> Iterator[Detail]:
    yield from call_details(types, old, new)
    if body(old, by_position=True) != body(new, by_position=True):
        yield became("the body", body(old), body(new), effects.BINARIES)


def call_details(
    types: Types, old: ir.Function | ir.Macro, new: ir.Function | ir.Macro
) -> Iterator[Detail]:
    yield from types.details("the result", old.returns, new.returns, "out")
    successors = match_parameters(old.parameters, new.parameters)
    matched = [each.name for each in successors.values()]
    for number, before in enumerate(old.parameters, 1):
        what = f"parameter {number}, {before.name},"
        after = successors.get(before.name)
        if after is None:
            gone = written(types.old, before.type, before.name)
            text = f"parameter {number}, {gone}, is removed"
            yield Detail(text, effects.EVERYTHING, old=gone)
            continue
        if before.name != after.name:
            text, effect = f"{what} is renamed {after.name}", effects.RENAMED_PARAMETER
            yield Detail(text, effect, before.name, after.name, keyword=before.name)
        yield from types.details(what, before.type, after.type, "in")
    for number, after in enumerate(new.parameters, 1):
        if after.name not in matched:
            come = written(types.new, after.type, after.name)
            text = f"parameter {number}, {come}, is added"
            yield Detail(text, effects.EVERYTHING, new=come)
    if matched != [each.name for each in new.parameters if each.name in matched]:
        yield became("the order", names(old), names(new), effects.EVERYTHING)


def names(callable_: ir.Function | ir.Macro) -> str:
    return f"({', '.join(each.name for each in callable_.parameters)})"


def match_parameters(
    old: Sequence[ir.Parameter], new: Sequence[ir.Parameter]
) -> dict[str, ir.Parameter]:
    """Each old parameter's successor: its namesake, or else the one in its place.

    A place is the distance from the last parameter whose name is on both sides.
    """
    shared = {each.name for each in old} & {each.name for each in new}

    def places(parameters: Sequence[ir.Parameter]) -> Iterator[tuple[str, int]]:
        anchor, distance = "", 0
        for each in parameters:
            distance += 1
            if each.name in shared:
                anchor, distance = each.name, 0
            yield anchor, distance

    successors = dict(zip(places(new), new, strict=True))
    placed = zip(places(old), old, strict=True)
    return {each.name: successors[at] for at, each in placed if at in successors}


def body(macro: ir.Macro, by_position: bool = False) -> str:
    positions = {each.name: f"${n}" for n, each in enumerate(macro.parameters, 1)}

    def text(expression: ir.Expression) -> str:
        match expression:
            case ir.Number(value=value):
                return str(value)
            case ir.Argument(name=name):
                return positions.get(name, name) if by_position else name
            case ir.Cast(type=type_, operand=operand):
                return f"({type_.name}){text(operand)}"
            case ir.Unary(operator=sign, operand=operand):
                return f"{sign}{text(operand)}"
            case ir.Binary(operator=operator, left=left, right=right):
                return f"({text(left)} {operator} {text(right)})"
            case ir.Conditional(condition=condition, then=then, otherwise=otherwise):
                return f"({text(condition)} ? {text(then)} : {text(otherwise)})"
        assert_never(expression)

    return text(macro.body)
