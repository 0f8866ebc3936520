"""Changes to enumerators and constants, either of which may become the other."""

import json
import re
from collections.abc import Iterator
from typing import TypeAlias

from cudnngen import ir
from cudnngen.diff import effects
from cudnngen.diff.changes import Detail, became, if_changed
from cudnngen.diff.type_changes import EFFECTS, Gap, Types, integer_width, written

COUNT = re.compile(r"(.*_)?COUNTS?", re.IGNORECASE)


class Member(ir.Enumerator, frozen=True, kw_only=True):
    """An enumerator that knows its enum."""

    enum: ir.Enum

    @property
    def type(self) -> ir.Type:
        return ir.Named(self.enum.name)


Value: TypeAlias = Member | ir.Constant


def value_details(
    types: Types, old: Value, new: Value, is_version: bool
) -> Iterator[Detail]:
    effect = effects.NOTABLE if is_count(old) and is_count(new) else effects.BINARIES
    effect = effects.HARMLESS if is_version else effect
    yield from if_changed("the value", shown(old), shown(new), effect)
    yield from type_details(types, old.type, new.type)


def is_count(value: Value) -> bool:
    """Whether it is a `*_COUNT` that is a constant, or the greatest of its enum."""
    if not (COUNT.fullmatch(value.name) and isinstance(value.value, int)):
        return False
    return isinstance(value, ir.Constant) or all(
        each.value <= value.value for each in value.enum.enumerators
    )


def type_details(types: Types, old: ir.Type, new: ir.Type) -> Iterator[Detail]:
    gap = types.unqualified_gap(old, new)
    if gap is Gap.NONE:
        return
    sides = (types.old, old), (types.new, new)
    if all(isinstance(api.definition(type_), ir.Enum) for api, type_ in sides):
        effect = effects.STRICT_SOURCE
    elif all(integer_width(api, api.resolve(type_)) for api, type_ in sides):
        effect = effects.NOTABLE  # The name still stands for its number.
    else:
        effect = EFFECTS[gap]
    yield became("the type", written(types.old, old), written(types.new, new), effect)


def shown(value: Value) -> int | str:
    """The value in a form that JSON can hold, and in which NaN equals NaN."""
    match value.value:
        case bytes(text):
            return json.dumps(text.decode(errors="backslashreplace"))
        case float(number):
            return repr(number)
        case integer:
            return integer
