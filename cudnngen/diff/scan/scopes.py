"""The namespaces, classes and blocks around a place in C or C++."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import TypeAlias

from cudnngen.diff.scan.source_text import SourceText

Scope: TypeAlias = tuple[str, ...]  # From the outside in. A file's own is empty.

BRACE = re.compile(r"[{}]")
NAMESPACE = re.compile(r"\bnamespace\s+([\w:]+)\Z")
# What is defined between these braces belongs to the scope around them.
TRANSPARENT = re.compile(
    r'\b(?:extern\s*" *"|namespace|inline\s+namespace\s+\w+'
    r"|enum\b(?!\s+(?:class|struct)\b)[\w\s:]*)\Z"
)


def scope_at(source: SourceText, offset: int) -> Scope:
    starts = scopes_in(source)
    return starts[bisect_right(starts, offset, key=lambda each: each[0]) - 1][1]


@lru_cache(maxsize=8)
def scopes_in(source: SourceText) -> list[tuple[int, Scope]]:
    """Each with the offset from which it holds."""
    opened: list[Scope] = [()]
    starts = [(0, opened[0])]
    for brace in BRACE.finditer(source.code):
        if brace[0] == "{":
            opened.append(opened[-1] + opened_at(source, brace.start()))
        elif len(opened) > 1:
            opened.pop()
        starts.append((brace.end(), opened[-1]))
    return starts


def opened_at(source: SourceText, brace: int) -> Scope:
    head = source.before(brace)[-100:]
    if TRANSPARENT.search(head):
        return ()
    named = NAMESPACE.search(head)
    return tuple(named[1].split("::")) if named else (f"{source.path}:{brace}",)
