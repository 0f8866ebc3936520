"""Python source text, laid out as black would, which is too slow to run."""

import json
import math
from collections.abc import Iterable

WIDTH = 88


def listed(parts: tuple[str, Iterable[object], str], indent: int = 0) -> str:
    """An opening, items and a closing: on one line, or else one item a line."""
    opening, items, closing = parts
    texts = [str(item) for item in items]
    line = f"{opening}{', '.join(texts)}{closing}"
    if indent + len(line) <= WIDTH or not texts:
        return line
    margin = " " * indent
    body = "".join(f"{margin}    {text},\n" for text in texts)
    return f"{opening}\n{body}{margin}{closing}"


def assigned(parts: tuple[str, str]) -> str:
    """A statement at the top of a module."""
    target, value = parts
    line = f"{target} = {value}"
    if len(line) <= WIDTH:
        return line
    if value.endswith(")"):
        return unformatted(line)
    return f"{target} = (\n    {value}\n)"


def unformatted(line: str, indent: int = 0) -> str:
    """A rare, long expression, which black is told to leave alone."""
    return line if indent + len(line) <= WIDTH else f"{line}  # fmt: skip"


def string_literal(text: str | None) -> str:
    if text is None:
        return "None"
    return (
        requoted(ascii(text)) if '"' in text or not text.isascii() else json.dumps(text)
    )


def requoted(literal: str) -> str:
    """black prefers double quotes, unless they would need more escapes."""
    if literal.endswith('"') or '"' in literal:
        return literal
    return literal.replace("'", '"')


def literal(value: int | float | bytes) -> str:
    if isinstance(value, bytes):
        return requoted(repr(value))
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value).replace("e+", "e")
