"""Nested calls, broken over lines as black would."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from cudnngen.targets.python.syntax import WIDTH


class Brackets(NamedTuple):
    opening: str
    items: tuple[Code, ...]
    closing: str = ")"

    def __str__(self) -> str:
        return f"{self.opening}{', '.join(map(str, self.items))}{self.closing}"


Code: TypeAlias = str | Brackets


def call(function: str, *arguments: Code, **named: Code | int | None) -> Brackets:
    """Named arguments that are None, False or 0 are left to their defaults."""
    given = (
        prefixed(f"{name}=", str(value) if isinstance(value, int) else value)
        for name, value in named.items()
        if value
    )
    return Brackets(f"{function}(", (*arguments, *given))


def prefixed(prefix: str, code: Code) -> Code:
    if isinstance(code, str):
        return prefix + code
    return code._replace(opening=prefix + code.opening)


def laid_out(code: Code, indent: int, after: str = "") -> str:
    """On one line if it fits, and else with one item a line, each with its comma."""
    margin = " " * indent
    line = f"{margin}{code}{after}"
    if len(line) <= WIDTH or isinstance(code, str) or not code.items:
        return line
    items = (laid_out(each, indent + 4, ",") for each in code.items)
    return "\n".join([margin + code.opening, *items, f"{margin}{code.closing}{after}"])
