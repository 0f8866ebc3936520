"""Which comment belongs to which declaration.

clang's own answer is not used. It attaches a section heading to every declaration below
it, and no comment to a macro. This module goes by where the lexer found each comment.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import NamedTuple

from cudnngen.parse.doxygen import is_doxygen, is_heading

CODE = re.compile(rb"\S")
SEPARATOR = re.compile(rb"[;,{}(]")  # Shows that another item comes first on the line.
PUNCTUATION = re.compile(
    rb"[\s,;)]*"
)  # May lie between an item and a comment after it.
MAX_STACKED = 3  # The most comments above an item that are looked at.


class Span(NamedTuple):
    start: int
    end: int


class Comments:
    def __init__(self, source: bytes, spans: list[tuple[int, int]]) -> None:
        self.source = source
        self.spans: list[Span] = []
        for start, end in spans:
            if self.spans and self.continues(self.spans[-1], start):
                start = self.spans.pop().start
            self.spans.append(Span(start, end))
        self.starts = [span.start for span in self.spans]
        self.ends = [span.end for span in self.spans]

    def continues(self, previous: Span, start: int) -> bool:
        """Lines of `//` comments, one under the other, make one comment."""
        gap = self.source[previous.end : start]
        return (
            self.source.startswith(b"//", start)
            and self.source.startswith(b"//", previous.start)
            and self.column(previous.start) == self.column(start)
            and gap.isspace()
            and gap.count(b"\n") == 1
        )

    def column(self, offset: int) -> int:
        return offset - self.line_start(offset)

    def line_start(self, offset: int) -> int:
        start = self.source.rfind(b"\n", 0, offset) + 1
        return 3 if start == 0 and self.source.startswith(b"\xef\xbb\xbf") else start

    def text(self, span: Span) -> str:
        return self.source[span.start : span.end].decode(errors="replace")

    def about(self, item: Span, following: Callable[[], Span | None]) -> str | None:
        """The comment on an item, given a way to find the next item of its kind."""
        above, beside = self.above(item), self.beside(item)
        for comment in (*above, beside):
            if comment and is_doxygen(comment) and not is_heading(comment):
                return comment
        if beside:
            return beside
        if above and not is_heading(above[0]) and not self.runs_on(item, following()):
            return above[0]
        return None

    def any_within(self, item: Span) -> bool:
        return bisect_left(self.starts, item.start) < bisect_left(self.starts, item.end)

    def runs_on(self, item: Span, following: Span | None) -> bool:
        """Whether the next item follows at once. A comment above is then a heading."""
        if following is None or following.start < item.end or self.above(following):
            return False
        return self.source.count(b"\n", item.end, following.start) < 2

    def above(self, item: Span) -> list[str]:
        """The comments directly above an item, the nearest first."""
        found: list[str] = []
        start = item.start
        index = bisect_right(self.ends, start)
        for span in reversed(self.spans[max(index - MAX_STACKED, 0) : index]):
            line = max(self.source.rfind(b"\n", span.end, start) + 1, span.end)
            if CODE.search(self.source, span.end, line):
                break
            # The item's own line may start with `#define`, or with an empty macro.
            if SEPARATOR.search(self.source, line, start):
                break
            comment, lines = self.text(span), self.source.count(b"\n", span.end, line)
            if lines > 1 and not is_doxygen(comment):
                break
            before = self.source[self.line_start(span.start) : span.start]
            if (lines and before.strip()) or comment[3:4] == "<":
                break
            found.append(comment)
            start = span.start
        return found

    def beside(self, item: Span) -> str | None:
        index = bisect_left(self.starts, item.end)
        if index == len(self.spans):
            return None
        span = self.spans[index]
        if not PUNCTUATION.fullmatch(self.source, item.end, span.start):
            return None
        gap, comment = self.source[item.end : span.start], self.text(span)
        if comment[3:4] == "<":
            return comment
        after = self.source[span.end : span.end + 80].split(b"\n")[0]
        leads_next_item = b"," in gap and after.strip()[:1].isalpha()
        return None if b"\n" in gap or leads_next_item else comment
