"""Changes to what can be called: functions, their aliases and function-like macros."""

from collections.abc import Iterator, Mapping, Sequence
from typing import assert_never

from cudnngen import ir
from cudnngen.diff.changes import (
    BREAKS_BINARIES,
    BREAKS_BOTH,
    NOTABLE,
    Detail,
    Effect,
    became,
)
from cudnngen.diff.type_changes import Types, written

RENAMED = Effect("warning", ("python",))


def function_details(
    types: Types, old: ir.Function, new: ir.Function
) -> Iterator[Detail]:
    yield from call_details(types, old, new)
    if old.symbol != new.symbol:
        exported = {each.symbol for each in types.new.functions}
        # Built programs go on calling the old symbol, which is fine while it is there.
        effect = NOTABLE if old.symbol in exported else BREAKS_BINARIES
        yield became("the symbol", old.symbol, new.symbol, effect)


def macro_details(types: Types, old: ir.Macro, new: ir.Macro) -> Iterator[Detail]:
    yield from call_details(types, old, new)
    if body(old, by_position=True) != body(new, by_position=True):
        yield became("the body", body(old), body(new), BREAKS_BINARIES)


def call_details(
    types: Types, old: ir.Function | ir.Macro, new: ir.Function | ir.Macro
) -> Iterator[Detail]:
    yield from types.details("the result", old.returns, new.returns, "out")
    successors = match_parameters(old.parameters, new.parameters)
    kept = [each.name for each in successors.values()]
    for number, before in enumerate(old.parameters, 1):
        what = f"parameter {number}, {before.name},"
        after = successors.get(before.name)
        if after is None:
            gone = written(types.old, before.type, before.name)
            yield Detail(f"parameter {number}, {gone}, is removed", BREAKS_BOTH, gone)
            continue
        if before.name != after.name:
            text = f"{what} is renamed {after.name}"
            yield Detail(text, RENAMED, before.name, after.name, keyword=before.name)
        yield from types.details(what, before.type, after.type, "in")
    for number, after in enumerate(new.parameters, 1):
        if after.name not in kept:
            come = written(types.new, after.type, after.name)
            yield Detail(f"parameter {number}, {come}, is added", BREAKS_BOTH, new=come)
    if kept != [each.name for each in new.parameters if each.name in kept]:
        yield became("the order", names(old), names(new), BREAKS_BOTH)


def names(callable_: ir.Function | ir.Macro) -> str:
    return f"({', '.join(each.name for each in callable_.parameters)})"


def match_parameters(
    old: Sequence[ir.Parameter], new: Sequence[ir.Parameter]
) -> dict[str, ir.Parameter]:
    """Match by name, and the rest by their distance from the last that kept its own."""
    shared = {each.name for each in old} & {each.name for each in new}

    def places(parameters: Sequence[ir.Parameter]) -> Iterator[tuple[str, int]]:
        anchor, distance = "", 0
        for each in parameters:
            kept = each.name in shared
            anchor, distance = (each.name, 0) if kept else (anchor, distance + 1)
            yield anchor, distance

    successors = dict(zip(places(new), new, strict=True))
    placed = zip(places(old), old, strict=True)
    return {each.name: successors[at] for at, each in placed if at in successors}


def body(macro: ir.Macro, by_position: bool = False) -> str:
    arguments = {
        each.name: f"${number}" if by_position else each.name
        for number, each in enumerate(macro.parameters, 1)
    }
    return formula(macro.body, arguments)


def formula(expression: ir.Expression, arguments: Mapping[str, str]) -> str:
    def inner(operand: ir.Expression) -> str:
        return formula(operand, arguments)

    match expression:
        case ir.Number(value=value):
            return str(value)
        case ir.Argument(name=name):
            return arguments.get(name, name)
        case ir.Cast(type=type_, operand=operand):
            return f"({type_.name}){inner(operand)}"
        case ir.Unary(operator=sign, operand=operand):
            return f"{sign}{inner(operand)}"
        case ir.Binary(operator=operator, left=left, right=right):
            return f"({inner(left)} {operator} {inner(right)})"
        case ir.Conditional(condition=condition, then=then, otherwise=otherwise):
            return f"({inner(condition)} ? {inner(then)} : {inner(otherwise)})"
    assert_never(expression)
