"""C values as Rust constant expressions that compile on every platform."""

import math
import re
import struct
from contextlib import suppress

from cudnngen.ir import Api, Constant, Enum, FunctionType, Platform, Pointer, Primitive
from cudnngen.targets.rust.names import Names
from cudnngen.targets.rust.type_spelling import rust_type

NARROWEST = Platform(pointer_size=4, long_size=4)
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


def fixed_width(platform: Platform, type_: Primitive) -> str:
    return f"{'i' if platform.is_signed(type_) else 'u'}{8 * platform.size_of(type_)}"


def fits_everywhere(value: int, type_: Primitive) -> bool:
    if type_.name == "char":  # Signed on some platforms, and not on others.
        return 0 <= value < 128
    return NARROWEST.wrap(value, type_) == value


def integer(names: Names, value: int, type_: Primitive) -> str:
    if type_.name == "bool":
        return "true" if value else "false"
    if fits_everywhere(value, type_):
        return str(value)
    suffix = fixed_width(names.api.platform, type_)
    return f"{value}_{suffix} as {rust_type(names, type_)}"


def real(names: Names, value: float, type_: Primitive) -> str:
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


def enum_value(names: Names, enum: Enum, value: int) -> str:
    return f"{names.item(enum.name)}({integer(names, value, enum.underlying)})"


def constant(names: Names, item: Constant) -> tuple[str, str]:
    """Its type and its value."""
    api, value = names.api, item.value
    if isinstance(value, bytes):
        return f"&{names.core('CStr')}", c_string(value)
    written = rust_type(names, item.type)
    match api.resolve(item.type):
        case Primitive(is_float=True) as type_:
            return written, real(names, float(value), type_)
        case Primitive() as type_:
            return written, integer(names, int(value), type_)
        case Pointer(to=FunctionType()):
            return written, names.core("None")
        case Pointer():
            address = api.platform.wrap(int(value), Primitive("intptr_t"))
            return written, f"{address}_i64 as {written}"
    enum = api.definition(item.type)
    assert isinstance(enum, Enum)
    return written, enum_value(names, enum, int(value))


def inexpressible(api: Api) -> dict[str, str]:
    """The constants that Rust cannot have, each with the reason."""
    return {
        each.name: "a constant function pointer in Rust must point to a function"
        for each in api.constants
        if isinstance(type_ := api.resolve(each.type), Pointer)
        and isinstance(type_.to, FunctionType)
        and each.value != 0
    }
