"""Changes within an enum, a struct or a union that is on both sides."""

from collections.abc import Iterator

from cudnngen import ir
from cudnngen.diff.changes import (
    BREAKS_BINARIES,
    BREAKS_BOTH,
    BREAKS_SOURCE,
    HARMLESS,
    NOTABLE,
    Change,
    Detail,
    Effect,
    became,
    changed,
)
from cudnngen.diff.type_changes import Gap, Types, written
from cudnngen.diff.type_pairing import Definition, members

# C and Python fill a struct by position; Rust and Java name each field.
REORDERED = Effect("breaking", ("c", "python"), binary=True)
# A Rust struct literal must name every field.
EXTENDED = Effect("warning", ("rust",))


def definition_changes(
    types: Types, name: str, old: Definition, new: Definition
) -> Iterator[Change]:
    match old, new:
        case ir.Enum(), ir.Enum():
            underlying = old.underlying, new.underlying
            yield from changed(
                name, "enum", types.details("the underlying type", *underlying)
            )
        case ir.Record(), ir.Record():
            details = *layout_details(types, old, new), *default_details(old, new)
            yield from changed(name, "record", details)
            if old.fields and new.fields:
                yield from field_changes(types, name, old, new)
        case ir.Record(), ir.Opaque():
            yield from changed(name, "record", [Detail("is now opaque", BREAKS_BOTH)])
        case ir.Opaque(), ir.Record():
            yield from changed(name, "record", [Detail("is now defined", HARMLESS)])


def layout_details(types: Types, old: ir.Record, new: ir.Record) -> Iterator[Detail]:
    if old.union != new.union:
        yield became("it", keyword(old), keyword(new), BREAKS_BOTH)
    if old.size != new.size:
        yield became("the size in bytes", old.size, new.size, BREAKS_BINARIES)
    if old.align != new.align:
        yield became("the alignment", old.align, new.align, BREAKS_BINARIES)
    if old.fields and not new.fields:
        yield Detail("its fields can no longer be bound or compared", BREAKS_BOTH)
    before, after = members(types.old, old), members(types.new, new)
    order = [name for name in before if name in after]
    new_order = [name for name in after if name in before]
    if any(before[name].offset != after[name].offset for name in order):
        if order == new_order:
            yield Detail("fields have moved", BREAKS_BINARIES)
        else:
            listed = f"({', '.join(order)})", f"({', '.join(new_order)})"
            yield became("the order", *listed, REORDERED)


def default_details(old: ir.Record, new: ir.Record) -> Iterator[Detail]:
    """Of its own numbers and strings. An enum's default moves with the enum."""
    before, after = ({d.path: d.value for d in each.defaults} for each in (old, new))
    for field in new.fields:
        path, is_plain = (field.name,), not isinstance(field.type, ir.Named)
        values = before.get(path, 0), after.get(path, 0)
        kept = any(field.name == each.name for each in old.fields)
        if kept and is_plain and repr(values[0]) != repr(values[1]):
            was, now = (repr(value).removeprefix("b") for value in values)
            yield became(f"the default of {field.name}", was, now, NOTABLE)


def keyword(record: ir.Record) -> str:
    return "a union" if record.union else "a struct"


def field_changes(
    types: Types, parent: str, old: ir.Record, new: ir.Record
) -> Iterator[Change]:
    before, after = members(types.old, old), members(types.new, new)
    added = [field for name, field in after.items() if name not in before]
    for name, field in before.items():
        if name in after:
            yield from changed(
                name, "field", field_details(types, field, after[name]), parent
            )
            if field.deprecated is None and after[name].deprecated is not None:
                details, note = (Detail("", NOTABLE),), after[name].deprecated or None
                yield Change(name, "field", "deprecated", details, parent, note=note)
        else:
            heirs = (each.name for each in added if stands_in(types, field, each))
            heir = next(heirs, None)
            detail = Detail("", BREAKS_SOURCE if heir else BREAKS_BOTH)
            yield Change(name, "field", "removed", (detail,), parent, heir)
    for field in added:
        text = f"{written(types.new, field.type)} at offset {field.offset}"
        detail = Detail(text, HARMLESS if new.union else EXTENDED)
        yield Change(field.name, "field", "added", (detail,), parent)


def field_details(types: Types, old: ir.Field, new: ir.Field) -> Iterator[Detail]:
    yield from types.details("the type", old.type, new.type)
    if old.offset != new.offset:
        yield became("the offset", old.offset, new.offset, BREAKS_BINARIES)


def stands_in(types: Types, old: ir.Field, new: ir.Field) -> bool:
    return old.offset == new.offset and types.gap(old.type, new.type) is Gap.NONE
