"""Which comment belongs to which declaration.

clang's own answer is not used. It attaches a section heading to every declaration below
it, and no comment to a macro. This module goes by where the lexer found each comment.
"""

import re
from bisect import bisect_left, bisect_right
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from typing import TypeAlias

from cudnngen.parse.doxygen import is_doxygen, is_heading

Span: TypeAlias = tuple[int, int]  # From one byte offset up to another.

CODE = re.compile(rb"\S")
SEPARATOR = re.compile(rb"[;,{}(]")  # Shows that another item comes first on the line.
PUNCTUATION = re.compile(rb"[\s,;)]*")  # May lie between an item and its comment.
WORD = re.compile(rb"[^\S\n]*[A-Za-z]")
MAX_STACKED = 3  # The most comments above an item that are looked at.


class Comments:
    def __init__(self, source: bytes, spans: Iterable[Span]) -> None:
        self.source = source
        self.starts: list[int] = []
        self.ends: list[int] = []
        for start, end in spans:
            if self.starts and self.continues_last(start):
                self.ends[-1] = end
            else:
                self.starts.append(start)
                self.ends.append(end)

    def continues_last(self, start: int) -> bool:
        """Lines of `//` comments, one under the other, make one comment."""
        last = self.starts[-1]
        if not all(self.source.startswith(b"//", each) for each in (start, last)):
            return False
        gap = self.source[self.ends[-1] : start]
        is_next_line = gap.isspace() and gap.count(b"\n") == 1
        return is_next_line and self.column(last) == self.column(start)

    def column(self, offset: int) -> int:
        return offset - self.line_start(offset)

    def line_start(self, offset: int) -> int:
        start = self.source.rfind(b"\n", 0, offset) + 1
        return 3 if start == 0 and self.source.startswith(BOM_UTF8) else start

    def text(self, index: int) -> str:
        data = self.source[self.starts[index] : self.ends[index]]
        return data.decode("utf-8", "replace")

    def about(self, item: Span, following: Callable[[], Span | None]) -> str | None:
        """The comment on an item, given a way to find the next item of its kind."""
        start, end = item
        above, beside = self.above(start), self.beside(end)
        for comment in (*above, beside):
            if comment and is_doxygen(comment) and not is_heading(comment):
                return comment
        if beside:
            return beside
        if above and not is_heading(above[0]) and not self.runs_on(end, following()):
            return above[0]
        return None

    def any_within(self, item: Span) -> bool:
        start, end = item
        return bisect_left(self.starts, start) < bisect_left(self.starts, end)

    def runs_on(self, end: int, following: Span | None) -> bool:
        """Whether the next item follows at once. A comment above is then a heading."""
        if following is None:
            return False
        start, _ = following
        is_close = start >= end and self.source.count(b"\n", end, start) < 2
        return is_close and not self.above(start)

    def above(self, start: int) -> list[str]:
        """The comments directly above an item that starts here, the nearest first."""
        source = self.source
        found: list[str] = []
        index = bisect_right(self.ends, start)
        while (index := index - 1) >= 0 and len(found) < MAX_STACKED:
            end = self.ends[index]
            line = source.rfind(b"\n", end, start) + 1 or end
            # The item's own line may start with `#define`, or with an empty macro.
            if CODE.search(source, end, line) or SEPARATOR.search(source, line, start):
                break
            comment, lines = self.text(index), source.count(b"\n", end, line)
            if lines > 1 and not is_doxygen(comment):
                break
            start = self.starts[index]
            follows_code = lines and source[self.line_start(start) : start].strip()
            if follows_code or points_back(comment):
                break
            found.append(comment)
        return found

    def beside(self, end: int) -> str | None:
        """The comment after an item that ends here."""
        index = bisect_left(self.starts, end)
        if index == len(self.starts):
            return None
        gap = PUNCTUATION.fullmatch(self.source, end, self.starts[index])
        if not gap:
            return None
        comment = self.text(index)
        if points_back(comment):
            return comment
        leads_next_item = b"," in gap[0] and WORD.match(self.source, self.ends[index])
        return None if b"\n" in gap[0] or leads_next_item else comment


def points_back(comment: str) -> bool:
    """`/**<` and `///<` are Doxygen's marks for a comment on what precedes it."""
    return comment[3:4] == "<"
