"""Changes within a function, a macro, an enum or a record that is on both sides."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from cudnngen import ir
from cudnngen.diff import effects
from cudnngen.diff.changes import Change, Detail, became, changed, if_changed
from cudnngen.diff.older_snapshots import hides_fields
from cudnngen.diff.type_changes import Gap, Types, written
from cudnngen.diff.type_pairing import Definition, members
from cudnngen.ir.c_syntax import member_access


def function_details(
    types: Types, old: ir.Function, new: ir.Function
) -> Iterator[Detail]:
    yield from call_details(types, old, new)
    if old.variadic != new.variadic:
        text = f"{'now' if new.variadic else 'no longer'} takes variable arguments"
        yield Detail(text, effects.EVERYTHING)
    yield from symbol_details(types, old, new)


def variable_details(
    types: Types, old: ir.Variable, new: ir.Variable
) -> Iterator[Detail]:
    yield from types.details("the type", old.type, new.type)
    yield from symbol_details(types, old, new)


def symbol_details(
    types: Types, old: ir.Function | ir.Variable, new: ir.Function | ir.Variable
) -> Iterator[Detail]:
    if old.symbol != new.symbol:
        exported = {e.symbol for e in types.new.functions + types.new.variables}
        # Built programs still call the old symbol, so they work while it is exported.
        effect = effects.NOTABLE if old.symbol in exported else effects.BINARIES
        yield became("the symbol", old.symbol, new.symbol, effect)


def initializer_details(
    types: Types, old: ir.Initializer, new: ir.Initializer
) -> Iterator[Detail]:
    """A built program passes the old values, as libraries expect it to."""
    yield from types.details("the type", old.type, new.type)
    before, after = initial_values(types.old, old), initial_values(types.new, new)
    for member in before | after:
        values = before.get(member, "0"), after.get(member, "0")
        yield from if_changed(f"the value of {member}", *values, effects.NOTABLE)


def initial_values(api: ir.Api, initializer: ir.Initializer) -> dict[str, str]:
    record = api.record_of(initializer)
    return {
        member_access(api, record, each.path)[1:]: repr(each.value).removeprefix("b")
        for each in initializer.values
    }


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


def definition_changes(
    types: Types, name: str, old: Definition, new: Definition
) -> Iterator[Change]:
    match old, new:
        case ir.Enum(), ir.Enum():
            base = types.details("the underlying type", old.underlying, new.underlying)
            yield from changed(name, "enum", base)
        case ir.Record(), ir.Record():
            details = *layout_details(types, old, new), *default_details(old, new)
            yield from changed(name, "record", details)
            if not (hides_fields(types.old, old) or hides_fields(types.new, new)):
                yield from field_changes(types, name, old, new)
        case ir.Record(), ir.Opaque():
            detail = Detail("is now opaque", effects.EVERYTHING)
            yield Change(name, "record", "changed", (detail,))
        case ir.Opaque(), ir.Record():
            detail = Detail("is now defined", effects.HARMLESS)
            yield Change(name, "record", "changed", (detail,))


def layout_details(types: Types, old: ir.Record, new: ir.Record) -> Iterator[Detail]:
    yield from if_changed("it", keyword(old), keyword(new), effects.EVERYTHING)
    yield from if_changed("the size in bytes", old.size, new.size, effects.BINARIES)
    yield from if_changed("the alignment", old.align, new.align, effects.BINARIES)
    if old.fields and not new.all_fields:
        text = "its fields can no longer be bound or compared"
        yield Detail(text, effects.EVERYTHING)
    elif old.fields and not new.fields:
        yield Detail("is now bound as storage", effects.BINDINGS_SOURCE)
    elif old.stored_fields and new.fields:
        yield Detail("is no longer bound as storage", effects.BINDINGS_SOURCE)
    before, after = members(types.old, old), members(types.new, new)
    order = [name for name in before if name in after]
    new_order = [name for name in after if name in before]
    if any(place(before[name]) != place(after[name]) for name in order):
        if order == new_order:
            yield Detail("fields have moved", effects.BINARIES)
        else:
            listed = f"({', '.join(order)})", f"({', '.join(new_order)})"
            yield became("the order", *listed, effects.REORDERED_FIELDS)


def default_details(old: ir.Record, new: ir.Record) -> Iterator[Detail]:
    """Only numbers and strings: an enum's default changes when it is renumbered."""
    before, after = ({d.path: d.value for d in each.defaults} for each in (old, new))
    old_names = {each.name for each in old.fields}
    for field in new.fields:
        if field.name in old_names and not isinstance(field.type, ir.Named):
            values = before.get((field.name,), 0), after.get((field.name,), 0)
            was, now = (repr(value).removeprefix("b") for value in values)
            what = f"the default of {field.name}"
            yield from if_changed(what, was, now, effects.NOTABLE)


def keyword(record: ir.Record) -> str:
    return "a union" if record.union else "a struct"


def field_changes(
    types: Types, parent: str, old: ir.Record, new: ir.Record
) -> Iterator[Change]:
    before, after = members(types.old, old), members(types.new, new)
    added = [field for name, field in after.items() if name not in before]
    for name, field in before.items():
        if same := after.get(name):
            yield from changed(name, "field", field_details(types, field, same), parent)
            if field.deprecated is None and same.deprecated is not None:
                details, note = (Detail("", effects.NOTABLE),), same.deprecated or None
                yield Change(name, "field", "deprecated", details, parent, note=note)
        else:
            heir = next((f.name for f in added if is_renamed(types, field, f)), None)
            detail = Detail("", effects.SOURCE if heir else effects.EVERYTHING)
            yield Change(name, "field", "removed", (detail,), parent, heir)
    for field in added:
        text = f"{written(types.new, field.type)} at offset {field.offset}"
        detail = Detail(text, effects.HARMLESS if new.union else effects.ADDED_FIELD)
        yield Change(field.name, "field", "added", (detail,), parent)


def field_details(types: Types, old: ir.Field, new: ir.Field) -> Iterator[Detail]:
    yield from types.details("the type", old.type, new.type)
    yield from if_changed("the offset", old.offset, new.offset, effects.BINARIES)
    effect = effects.BINARIES if old.bits and new.bits else effects.EVERYTHING
    yield from if_changed("it", bits(old), bits(new), effect)


def place(field: ir.Field) -> tuple[int, int]:
    return field.offset, field.bits.start if field.bits else 0


def bits(field: ir.Field) -> str:
    if not field.bits:
        return "no bit-field"
    sign = "signed" if field.bits.signed else "unsigned"
    return f"{field.bits.width} {sign} bits from bit {field.bits.start}"


def is_renamed(types: Types, old: ir.Field, new: ir.Field) -> bool:
    is_in_place = (old.offset, old.bits) == (new.offset, new.bits)
    return is_in_place and types.gap(old.type, new.type) is Gap.NONE
