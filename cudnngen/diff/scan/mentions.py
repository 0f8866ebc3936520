"""Where code writes a name, and in what surroundings."""

from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from cudnngen.diff.changes import Language
from cudnngen.diff.scan.conditionals import Conditionals
from cudnngen.diff.scan.tokens import Token, tokens

OPENING, CLOSING = frozenset("([{"), frozenset(")]}")
PROSE = (["#", "error"], ["#", "warning"], ["#", "pragma"], ["#", "include"])


@dataclass(frozen=True)
class Mention:
    name: str
    line: int
    column: int
    is_member: bool  # It follows `.` or `->`.
    is_quoted: bool  # It is the whole of a string.
    argument_of: str | None  # For a string, the function that it is passed to.
    keywords: frozenset[str]  # For a Python call, the arguments that it names.
    conditions: frozenset[str]  # The words of the `#if`s around it.
    is_probed: bool  # One of them asks whether this very name is defined.

    def is_guarded(self, guards: Collection[str]) -> bool:
        return self.is_probed or not self.conditions.isdisjoint(guards)


def mentions(text: str, language: Language, names: Container[str]) -> Iterator[Mention]:
    lines = list(logical_lines(tokens(text, language)))
    code = [token for line in lines for token in line]
    conditionals = Conditionals()
    start = 0
    for line in lines:
        words = [each.text for each in line if each.kind == "code"]
        if language == "c":
            conditionals.read(words)
        is_dead = conditionals.is_disabled or words[:2] in PROSE
        for index, token in enumerate(() if is_dead else line, start):
            is_quoted = token.kind == "string"
            name = token.text.strip("\"'") if is_quoted else token.text
            if name in names:
                yield Mention(
                    name=name,
                    line=text.count("\n", 0, token.offset) + 1,
                    column=token.offset - text.rfind("\n", 0, token.offset),
                    is_member=follows_access(code, index),
                    is_quoted=is_quoted,
                    argument_of=callee(code, index) if is_quoted else None,
                    keywords=frozenset(keywords(code, index, language)),
                    conditions=conditionals.named,
                    is_probed=name in conditionals.probed,
                )
        start += len(line)


def logical_lines(stream: Iterator[Token]) -> Iterator[list[Token]]:
    for is_end, run in groupby(stream, lambda each: each[:2] == ("code", "\n")):
        if not is_end:
            yield list(run)


def follows_access(code: Sequence[Token], index: int) -> bool:
    before = "".join(each.text for each in code[max(index - 2, 0) : index])
    return before.endswith((".", "->"))


def nesting(token: Token) -> int:
    if token.kind == "string":
        return 0
    return (token.text in OPENING) - (token.text in CLOSING)


def callee(code: Sequence[Token], argument: int) -> str | None:
    """The name before the bracket that encloses a token."""
    depth = 0
    for index in range(argument, 0, -1):
        depth += nesting(code[index])
        if depth > 0:
            return code[index - 1].text
    return None


def keywords(code: Sequence[Token], function: int, language: Language) -> Iterator[str]:
    if language != "python":
        return
    depth = 0
    for index in range(function + 1, len(code)):
        depth += nesting(code[index])
        if depth <= 0:
            return
        if depth == 1 and code[index][:2] == ("code", "="):
            yield code[index - 1].text
