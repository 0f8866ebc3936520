"""A file of the user's, with its comments and strings told apart from its code."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cudnngen.diff.scan.syntaxes import PYTHONIC, C, Syntax

BRACKET = re.compile(r"[][(){}]")
FORMAT_PREFIX = re.compile(r"\b(?:fr?|rf)\Z", re.IGNORECASE)
FORMAT_FIELD = re.compile(r"\{\{|\{([^{}]*)\}")
SPLICE = re.compile(r"\\([ \t]*)\n((?<=\w\\\n)\w+)?")
VERBATIM_C = re.compile(r"\bcdef\s+extern\s+from\b.*\s*\Z")  # In Cython.
NEARBY = 400  # How many characters around a name can bear on what it means there.


class Span(NamedTuple):
    start: int
    end: int


class Layers(NamedTuple):
    """Each text is as long as the file, so that one offset serves for all."""

    uncommented: str
    code: str  # A string is blank here, between two double quotes.
    strings: list[Span]


class SourceText:
    def __init__(self, path: Path, syntax: Syntax, text: str) -> None:
        self.path, self.syntax, self.text = path, syntax, text

    @staticmethod
    def read(path: Path, syntax: Syntax) -> "SourceText":
        text = path.read_text("utf-8-sig", errors="replace")
        if syntax is C:
            # C joins lines even within a word, or with spaces after the backslash.
            # Moving those before it keeps every line's number.
            text = SPLICE.sub(r"\1\2\\\n", text)
        return SourceText(path, syntax, text)

    @cached_property
    def layers(self) -> Layers:
        return separated(self.text, self.syntax)

    @property
    def code(self) -> str:
        return self.layers.code

    @property
    def uncommented(self) -> str:
        return self.layers.uncommented

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(each.end() for each in re.finditer("\n", self.text))]

    def place(self, offset: int) -> tuple[int, int]:
        """The line and the column, both counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_around(self, offset: int) -> Span:
        """A line of `code`, in which a backslash joins the next one."""
        end = self.code.find("\n", offset)
        start = self.code.rfind("\n", 0, offset) + 1
        return Span(start, len(self.code) if end < 0 else end)

    def string_around(self, offset: int) -> Span | None:
        strings = self.layers.strings
        index = bisect_right(strings, offset, key=lambda each: each.start) - 1
        return strings[index] if index >= 0 and offset < strings[index].end else None

    def before(self, offset: int) -> str:
        return self.code[max(offset - NEARBY, 0) : offset].rstrip()

    def after(self, offset: int) -> str:
        return self.code[offset : offset + NEARBY].lstrip()

    def past_closing(self, opening: int) -> int:
        """The offset just past the bracket that closes the first one from here."""
        depth = 0
        for bracket in BRACKET.finditer(self.code, opening):
            depth += 1 if bracket[0] in "([{" else -1
            if depth <= 0:
                return bracket.end()
        return len(self.code)

    def opening_around(self, offset: int, within: int = NEARBY) -> int | None:
        """The offset of the innermost bracket that is open here."""
        opened: list[int] = []
        for bracket in BRACKET.finditer(self.code, max(offset - within, 0), offset):
            if bracket[0] in "([{":
                opened.append(bracket.start())
            elif opened:
                opened.pop()
        return opened[-1] if opened else None

    def callee_around(self, offset: int) -> str | None:
        opening = self.opening_around(offset)
        return None if opening is None else last_word(self.before(opening))


def last_word(text: str) -> str:
    return re.split(r"\W", text[-100:])[-1]


def separated(text: str, syntax: Syntax) -> Layers:
    uncommented: list[str] = []
    code: list[str] = []
    strings: list[Span] = []
    is_pythonic, done = syntax.comments_and_strings is PYTHONIC, 0
    for found in syntax.comments_and_strings.finditer(text):
        between, length = text[done : found.start()], len(found[0])
        if found["comment"] or (is_pythonic and is_docstring(found)):
            kept = blanked = " " * length
        else:
            kept, blanked = found[0], f'"{" " * (length - 2)}"'
            strings.append(Span(*found.span()))
            if is_pythonic and FORMAT_PREFIX.search(between[-3:]):
                blanked = "".join(with_fields(kept, blanked))
        uncommented += between, kept
        code += between, blanked
        done = found.end()
    first, second = (
        "".join([*each, text[done:]]).replace("\\\n", "  ")
        for each in (uncommented, code)
    )
    return Layers(first, second, strings)


def is_docstring(found: re.Match[str]) -> bool:
    if not found[0].startswith(('"""', "'''")):
        return False
    before = found.string[max(found.start() - NEARBY, 0) : found.start()]
    before = before.rstrip("ru").rstrip(" \t")
    starts_line = before[-1:] in ("", "\n")
    is_operand = before.rstrip().endswith(tuple("([{,=+\\"))
    return starts_line and not (is_operand or VERBATIM_C.search(before))


def with_fields(f_string: str, blanked: str) -> Iterator[str]:
    """What stands between an f-string's braces is code."""
    done = 0
    for field in FORMAT_FIELD.finditer(f_string):
        if field[1]:
            yield blanked[done : field.start(1)] + field[1]
            done = field.end(1)
    yield blanked[done:]
