"""Python literals and statements, written as black would write them."""

import json
import math

from cudnngen.targets.layout import Code, Style, call

WIDTH = 88
STYLE = Style(WIDTH)


def assigned(target: str, value: Code) -> str:
    """An assignment at the top of a module. `value` is a name, a literal or a call."""
    line = f"{target} = {value}"
    if len(line) > WIDTH and isinstance(value, str):
        return f"{target} = (\n    {value}\n)"
    return unformatted(line)


def unformatted(line: str, indent: int = 0) -> str:
    """A line that is seldom too long. When it is, black is told to leave it alone."""
    return line if indent + len(line) <= WIDTH else f"{line}  # fmt: skip"


def string_literal(text: str | None) -> str:
    if text is None:
        return "None"
    is_plain = text.isascii() and '"' not in text
    return json.dumps(text) if is_plain else requoted(ascii(text))


def requoted(literal: str) -> str:
    """black prefers double quotes, unless they would need more escapes."""
    if literal.endswith('"') or '"' in literal:
        return literal
    return literal.replace("'", '"')


def literal(value: int | float | bytes) -> Code:
    if isinstance(value, bytes):
        return requoted(repr(value))
    if isinstance(value, float) and not math.isfinite(value):
        return call("float", f'"{value}"')
    return repr(value).replace("e+", "e")
