"""Line breaks in generated code and its comments. A formatter would be too slow."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias


class Brackets(NamedTuple):
    """A call, a signature or a literal, which may be broken after its opening."""

    opening: str
    items: Sequence[Code]
    closing: str = ")"

    def __str__(self) -> str:
        return f"{self.opening}{', '.join(map(str, self.items))}{self.closing}"


Code: TypeAlias = str | Brackets


def call(function: str, *arguments: Code) -> Brackets:
    return Brackets(f"{function}(", arguments)


def between(before: str, code: Code, after: str = "") -> Code:
    if isinstance(code, str):
        return f"{before}{code}{after}"
    return Brackets(before + code.opening, code.items, code.closing + after)


class Style(NamedTuple):
    """How one language's formatter breaks brackets."""

    width: int
    step: int = 4  # How much further the items are indented.
    hanging: bool = False  # The last item has the closing after it, and no comma.

    def lay_out(self, code: Code, indent: int = 0) -> str:
        """On one line if it fits, else one item a line. The first has no margin."""
        line = str(code)
        if indent + len(line) <= self.width or isinstance(code, str) or not code.items:
            return line
        *others, last = code.items
        items = [between("", each, ",") for each in others]
        items.append(between("", last, code.closing if self.hanging else ","))
        inner = indent + self.step
        lines = [code.opening, *(" " * inner + self.lay_out(e, inner) for e in items)]
        if not self.hanging:
            lines.append(" " * indent + code.closing)
        return "\n".join(lines)

    def listed(
        self, opening: str, items: Iterable[Code], closing: str, indent: int = 0
    ) -> str:
        """`lay_out`, for templates."""
        return self.lay_out(Brackets(opening, tuple(items), closing), indent)


def indented(text: str, indent: int) -> str:
    """Indent all lines but the first, which the template has indented already."""
    return text.replace("\n", "\n" + " " * indent)


def wrap(text: str, width: int, hanging: str = "") -> list[str]:
    """Break prose at spaces. Each line after the first starts with `hanging`.

    `textwrap` would take as long as the whole parse.
    """
    lines, start, margin, room = [], 0, "", width
    while len(text) - start > room:
        cut = text.rfind(" ", start + 1, start + room + 1)
        if cut < 0 and (cut := text.find(" ", start + room)) < 0:
            break  # One long word is left.
        lines.append(margin + text[start:cut])
        start, margin, room = cut + 1, hanging, width - len(hanging)
    lines.append(margin + text[start:])
    return lines
