"""Names that a macro of the project builds, as `#define CALL(f) cudnn##f` does."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from cudnngen.diff.scan.conditions import TOKEN, Macro, Token, arguments, substituted
from cudnngen.diff.scan.directives import macro_of
from cudnngen.diff.scan.project import Project
from cudnngen.diff.scan.source_text import SourceText
from cudnngen.diff.scan.syntaxes import C

# Files may define one name in different ways.
Definitions: TypeAlias = Mapping[str, set[Macro]]

# This is looked for in the plain text, which spares taking every file apart.
DEFINITION = re.compile(r"#[ \t]*define[ \t]+(\w+)\(([^)]*)\)(.*)")
WORD = re.compile(r"\w+")
CALL = re.compile(r"\b(\w+)\s*(?=\()")
MOST_TOKENS = 5000  # From one call, since macros may call each other without end.


class Pasting:
    def __init__(self, project: Project, names: Iterable[str]) -> None:
        starts = {name[:end] for name in names for end in range(2, len(name))}
        defined: dict[str, set[Macro]] = {}
        for path in project.c_files:
            text = SourceText.read(path, C).text
            for each in DEFINITION.finditer(text.replace("\\\n", "")):
                defined.setdefault(each[1], set()).add(macro_of(each))
        self.macros = leading_to({"##"}, defined)
        # A call can only build one of the names if it has one of these.
        self.clues = starts | leading_to(starts, self.macros).keys()

    def names_in(self, source: SourceText) -> Iterator[tuple[int, str]]:
        """Each with the offset of the call that builds it."""
        if source.syntax is not C or not self.macros:
            return
        if self.clues.isdisjoint(WORD.findall(source.text)):
            return
        for call in CALL.finditer(source.code):
            if call[1] not in self.macros:
                continue
            end = source.past_closing(call.end())
            written = TOKEN.findall(source.code, call.start(), end)
            if not self.clues.isdisjoint(written):
                names = set(map(str, self.pasted(written)))
                yield from ((call.start(), name) for name in sorted(names))

    def pasted(self, written: Sequence[Token]) -> Iterator[Token]:
        """What `##` builds in a call, and then in each call that this leads to."""
        calls, budget = [written], MOST_TOKENS
        for name, *rest in calls:
            given = arguments(rest[::-1])
            for macro in self.macros[str(name)]:
                body = substituted(macro, given, given)
                yield from set(body) - {*rest, *(macro.body or ())}
                if (budget := budget - len(body)) < 0:
                    return
                calls += (
                    body[index:]
                    for index, token in enumerate(body[:-1])
                    if token in self.macros and body[index + 1] == "("
                )


def leading_to(wanted: set[str], macros: Definitions) -> Definitions:
    """The macros that have one of these tokens, or that use such a macro."""
    users: dict[str, set[str]] = {}
    for name, definitions in macros.items():
        for token in {token for each in definitions for token in each.body or ()}:
            users.setdefault(token, set()).add(name)
    found: dict[str, set[Macro]] = {}
    pending = list(wanted & users.keys())
    while pending:
        for name in users.pop(pending.pop(), ()):
            found[name] = macros[name]
            pending.append(name)
    return found
