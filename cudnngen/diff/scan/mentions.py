"""Where code writes a name, and in what surroundings."""

from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from cudnngen.diff.effects import Language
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
    is_guarded: bool  # An `#if` around it tests the release, or this very name.


@dataclass
class Conditional:
    """An open `#if`. Its condition is never evaluated."""

    words: set[str] = field(default_factory=set)  # Of all its conditions so far.
    probed: set[str] = field(default_factory=set)  # With `#ifdef` or `defined`.
    is_disabled: bool = False  # The current branch is `#if 0`.

    def enter_branch(self, directive: str, condition: list[str]) -> None:
        self.is_disabled = condition == ["0"]
        self.words.update(condition)
        words = ["defined"] * directive.endswith("def")
        words += [each for each in condition if each != "("]
        self.probed.update(b for a, b in pairwise(words) if a == "defined")

    def guards(self, name: str, macros: Collection[str]) -> bool:
        return name in self.probed or not self.words.isdisjoint(macros)


def follow_directive(line: Sequence[str], enclosing: list[Conditional]) -> None:
    match line:
        case ["#", "if" | "ifdef" | "ifndef" as directive, *condition]:
            enclosing.append(Conditional())
            enclosing[-1].enter_branch(directive, condition)
        case ["#", directive, *condition] if enclosing and directive.startswith("el"):
            enclosing[-1].enter_branch(directive, condition)
        case ["#", "endif", *_] if enclosing:
            enclosing.pop()


def mentions(
    text: str, language: Language, names: Container[str], guards: Collection[str]
) -> Iterator[Mention]:
    runs = groupby(tokens(text, language), lambda each: each[:2] == ("code", "\n"))
    lines = [list(run) for is_line_end, run in runs if not is_line_end]
    code = [token for line in lines for token in line]
    enclosing: list[Conditional] = []
    start = 0
    for line in lines:
        words = [each.text for each in line if each.kind == "code"]
        if language == "c":
            follow_directive(words, enclosing)
        is_dead = words[:2] in PROSE or any(each.is_disabled for each in enclosing)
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
                    is_guarded=any(each.guards(name, guards) for each in enclosing),
                )
        start += len(line)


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
