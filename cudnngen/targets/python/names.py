"""C's names in Python. A name that Python reserves gains a `_`."""

import keyword
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cudnngen import ir
from cudnngen.targets.naming import escape_names

KEYWORDS = frozenset(keyword.kwlist)
# The names that generated code uses for itself.
INTERNAL = {
    "_c",
    "_rt",
    "_t",
    "_aligned",
    "_members",
    "_loader",
    "_releases",
    "_library",
    "_native",
    "_result",
    "_more",
    "bool",
}
MODULE_RESERVED = (
    KEYWORDS | INTERNAL | {"TYPE_CHECKING", "globals", "_runtime", "_typing"}
)
INT_ATTRIBUTES = {*dir(0), "is_integer"}
ENUM_RESERVED = KEYWORDS | INT_ATTRIBUTES | {"name", "value", "_known", "_zero", "_rt"}
FIELD_RESERVED = KEYWORDS | {
    *("_fields_", "_pack_", "_align_", "_layout_", "_anonymous_", "_objects"),
    *("from_param", "from_address", "from_buffer", "from_buffer_copy", "in_dll"),
    *("_aligned_to_", "_stored_"),
}


def package_name(name: str) -> str:
    return f"{name.replace('-', '_')}_sys"


def module_names(api: ir.Api) -> dict[str, str]:
    return escape_names(sorted(api.names), MODULE_RESERVED)


def parameter_names(parameters: Iterable[ir.Parameter], result: str) -> dict[str, str]:
    """No parameter may hide `result`, the type that the function's body returns."""
    reserved = KEYWORDS | INTERNAL | {result}
    return escape_names((each.name for each in parameters), reserved)


def member_attributes(enum: ir.Enum) -> dict[str, str]:
    names = escape_names((each.name for each in enum.enumerators), ENUM_RESERVED)
    # In a class, Python would rewrite a name that starts with two underscores.
    return {
        c: f"c{name}" if name.startswith("__") else name for c, name in names.items()
    }


def within_class(name: str) -> str:
    """A class's body would rewrite a global name such as `__half`."""
    return f'globals()["{name}"]' if name.startswith("__") else name


def field_names(record: ir.Record) -> dict[str, str]:
    reserved = FIELD_RESERVED if record.fields else FIELD_RESERVED | {"storage"}
    return escape_names((each.name for each in record.all_fields), reserved)


class Attribute(NamedTuple):
    name: str
    field: ir.Field  # With its offset in the outermost record.
    is_stored: bool  # ctypes does not know of it.


def attributes(api: ir.Api, record: ir.Record) -> Iterator[Attribute]:
    """Its fields, with each anonymous field replaced by its own fields."""
    names, is_stored = field_names(record), not record.fields
    for field in record.all_fields:
        inner = api.definition(field.type) if field.anonymous else None
        if isinstance(inner, ir.Record):
            for name, nested, is_inner_stored in attributes(api, inner):
                moved = nested.replace(offset=field.offset + nested.offset)
                yield Attribute(name, moved, is_stored or is_inner_stored)
        else:
            yield Attribute(names[field.name], field, is_stored)
