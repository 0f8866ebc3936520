"""C's numbers and strings in Java, with the same widths and bits."""

import json
import math

from cudnngen.ir import Api, Enum, Platform, Primitive, Type

BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
BY_BITS = {bits: name for name, bits in BITS.items()}
WIDEST = Platform()  # Java has one type for C's `long` on every platform.
MAX_STRING = 65_534  # In bytes, for one literal.
LATIN_1 = "java.nio.charset.StandardCharsets.ISO_8859_1"


def java_primitive(type_: Primitive) -> str:
    """The Java type with the same width. An unsigned value keeps its bits in it."""
    if type_.name == "bool":
        return "boolean"
    if not type_.is_integer:
        return type_.name
    return BY_BITS[8 * WIDEST.size_of(type_)]


def as_number(api: Api, type_: Type) -> Primitive | None:
    """The primitive behind a type, which may be an enum or a typedef."""
    if isinstance(enum := api.definition(type_), Enum):
        return enum.underlying
    resolved = api.resolve(type_)
    return resolved if isinstance(resolved, Primitive) else None


def number_literal(value: float, java_type: str) -> str:
    if java_type == "boolean":
        return "true" if value else "false"
    if java_type not in BITS:
        suffix = "f" if java_type == "float" else ""
        if math.isfinite(value):
            return f"{float(value)!r}{suffix}"
        dividend = 0.0 if math.isnan(value) else math.copysign(1, value)
        return f"{dividend}{suffix} / 0"
    suffix = "L" if java_type == "long" else ""
    if value < 1 << BITS[java_type] - 1:
        return f"{value}{suffix}"
    narrowing = f"({java_type}) " if BITS[java_type] < 32 else ""
    return f"{narrowing}{int(value):#x}{suffix}"


def string_constant(value: bytes) -> tuple[str, str]:
    """A type and a literal. Bytes that are not UTF-8 text stay bytes."""
    try:
        return "String", string_literal(value.decode())
    except UnicodeDecodeError:
        # An array's initialiser would take several bytes of code for each element.
        text = string_literal(value.decode("latin-1"))
        return "byte[]", f"{text}.getBytes({LATIN_1})"


def string_literal(text: str) -> str:
    # JSON's escapes are Java's, and it writes no line break or quote as \\u.
    if stored_size(text) <= MAX_STRING:
        return json.dumps(text)
    step = MAX_STRING // 6
    pieces = (json.dumps(text[at : at + step]) for at in range(0, len(text), step))
    return f'java.lang.String.join("", {", ".join(pieces)})'


def stored_size(text: str) -> int:
    """A class file holds UTF-8, but with two bytes for NUL and six in place of four."""
    return len(text.encode()) + text.count("\0") + 2 * sum(c > "\uffff" for c in text)
