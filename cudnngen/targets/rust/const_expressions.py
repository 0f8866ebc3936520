"""C values as Rust constant expressions that compile on every platform."""

import math
import re
import struct
from collections.abc import Iterator
from contextlib import suppress

from cudnngen import ir
from cudnngen.targets.api_queries import default_values, enumerator_name
from cudnngen.targets.rust.names import Names
from cudnngen.targets.rust.type_spelling import rust_type

NARROWEST = ir.Platform(pointer_size=4, long_size=4)
NO_FUNCTION = "a constant function pointer in Rust must point to a function"
ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def string(text: str) -> str:
    escaped = re.sub(r'[^ -~]|["\\]', lambda found: character(found[0]), text)
    return f'"{escaped}"'


def character(c: str) -> str:
    return ESCAPES.get(c) or (c if c.isprintable() else f"\\u{{{ord(c):x}}}")


def c_string(value: bytes) -> str:
    escaped = (
        ESCAPES.get(chr(b)) or (chr(b) if 32 <= b < 127 else f"\\x{b:02x}")
        for b in value
    )
    return f'c"{"".join(escaped)}"'


def fixed_width(platform: ir.Platform, type_: ir.Primitive) -> str:
    return f"{'i' if platform.is_signed(type_) else 'u'}{8 * platform.size_of(type_)}"


def fits_everywhere(value: int, type_: ir.Primitive) -> bool:
    if 0 <= value < 128:
        return True
    # `char` is signed on some platforms, and not on others.
    return type_.name != "char" and NARROWEST.wrap(value, type_) == value


def integer(names: Names, value: int, type_: ir.Primitive) -> str:
    if type_.name == "bool":
        return "true" if value else "false"
    if fits_everywhere(value, type_):
        return str(value)
    suffix = fixed_width(names.api.platform, type_)
    return f"{value}_{suffix} as {rust_type(names, type_)}"


def real(names: Names, value: float, type_: ir.Primitive) -> str:
    if math.isnan(value):
        return f"{rust_type(names, type_)}::NAN"
    if math.isinf(value):
        return f"{rust_type(names, type_)}::{'NEG_' if value < 0 else ''}INFINITY"
    return repr(shortest_float(value) if type_.name == "float" else value)


def shortest_float(value: float) -> float:
    """The number of fewest digits that rounds to the same 32 bits."""
    for digits in range(1, 10):
        rounded = float(f"{value:.{digits}g}")
        with suppress(OverflowError):
            if struct.pack("<f", rounded) == struct.pack("<f", value):
                return rounded
    return value


def enum_value(names: Names, enum: ir.Enum, value: int) -> str:
    return f"{names.item(enum.name)}({integer(names, value, enum.underlying)})"


def constant(
    names: Names, type_: ir.Type, value: int | float | bytes
) -> tuple[str, str]:
    """A C value's type and expression in Rust."""
    if isinstance(value, bytes):
        return f"&{names.core('CStr')}", c_string(value)
    api, written = names.api, rust_type(names, type_)
    if enumerator := enumerator_name(api, type_, value):
        return written, f"crate::{names.item(enumerator)}"
    match api.resolve(type_):
        case ir.Primitive(is_float=True) as number:
            return written, real(names, float(value), number)
        case ir.Primitive() as number:
            return written, integer(names, int(value), number)
        case ir.Pointer(to=ir.FunctionType()):
            return written, names.core("None")
        case ir.Pointer():
            address = api.platform.wrap(int(value), ir.Primitive("intptr_t"))
            return written, f"{address}_i64 as {written}"
    enum = api.definition(type_)
    assert isinstance(enum, ir.Enum)
    return written, enum_value(names, enum, int(value))


def place_within(names: Names, record: ir.Record, path: ir.MemberPath) -> str:
    api, place = names.api, ""
    for depth, step in enumerate(path):
        holder = api.definition(api.place_of(record, path[:depth])[0])
        if isinstance(holder, ir.Record) and isinstance(step, str):
            place += f".{names.fields(holder)[step]}"
        else:
            place += f"[{step}]"
    return place


def defaults(names: Names, record: ir.Record) -> Iterator[tuple[str, str]]:
    """Each default's place within the struct, such as `.shape.m`, and its value."""
    for default in default_values(names.api, record):
        place = place_within(names, record, default.path)
        _, value = constant(names, default.type, default.value)
        yield place, f"{value}.as_ptr()" if isinstance(default.value, bytes) else value


def inexpressible(api: ir.Api) -> dict[str, str]:
    """The constants that Rust cannot have, each with the reason."""
    return {
        each.name: NO_FUNCTION
        for each in api.constants
        if isinstance(type_ := api.resolve(each.type), ir.Pointer)
        and isinstance(type_.to, ir.FunctionType)
        and each.value != 0
    }
