"""Finds the use of a macro that expands too far, from the text alone.

This runs while clang is stuck, so it cannot ask clang. It reads every branch of an
`#if`. That is enough to name a cause, but never to bind.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from cudnngen.errors import InputError
from cudnngen.parse.header import Header

MAX_TOKENS = 10_000_000
MOST_KEPT = 64  # Of a longer expansion, only the length and the last token are kept.
STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
COMMENT = re.compile(rf"({STRING})|//.*|/\*(?s:.*?)\*/")
TOKEN = re.compile(rf"{STRING}|\w+|##|\S")
DEFINE = re.compile(r"\s*#\s*define\s+(\w+)(?:\(([^)]*)\))?(.*)")
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)')
NOT_EXPANDED = re.compile(r"\s*#(?!\s*(if|elif|include)\b).*|\bdefined\W+\w+")

Token: TypeAlias = str | int  # A number stands for so many that will expand no further.
Tokens: TypeAlias = tuple[Token, ...]


class Macro(NamedTuple):
    parameters: list[str] | None
    body: list[str]


class TooLong(Exception):
    pass


class Expander:
    """A preprocessor that abridges what it expands, and expands each call only once."""

    def __init__(self, is_wanted: Callable[[], bool]) -> None:
        self.is_wanted = is_wanted
        self.macros: dict[Token, Macro] = {}
        self.known: dict[tuple[Token, tuple[Tokens, ...]], tuple[Tokens, int]] = {}
        self.active: set[Token] = set()
        self.calls = 0  # How many a compiler would have expanded for the current use.

    def define(self, name: str, parameters: str | None, body: str) -> None:
        names = None
        if parameters is not None:
            names = re.findall(r"\w+", re.sub(r"\B\.\.\.", "__VA_ARGS__", parameters))
        self.macros[name] = Macro(names, TOKEN.findall(body))

    def first_runaway(self, lines: list[str]) -> tuple[int, str] | None:
        """The line's number and the macro's name."""
        numbered = [
            (number, word)
            for number, line in enumerate(lines, 1)
            for word in TOKEN.findall(NOT_EXPANDED.sub("", line))
        ]
        words, end = [word for _, word in numbered], 0
        while (start := end) < len(words):
            self.calls = 0
            try:
                _, end = self.use(words, start)
            except TooLong:
                return numbered[start]
        return None

    def expanded(self, tokens: Sequence[Token]) -> Tokens:
        result: list[Token] = []
        end = 0
        while end < len(tokens):
            part, end = self.use(tokens, end)
            result += part
        if length(result) + self.calls > MAX_TOKENS:
            raise TooLong
        is_short = len(result) <= MOST_KEPT
        return tuple(result) if is_short else (length(result[:-1]), result[-1])

    def use(self, tokens: Sequence[Token], start: int) -> tuple[Tokens, int]:
        """What one token expands to, and the index after its arguments."""
        result: Tokens = (tokens[start],)
        end = start + 1
        # An expansion may end in a macro, which then takes the arguments that follow.
        while result and (macro := self.macros.get(name := result[-1])):
            arguments: tuple[Tokens, ...] = ()
            if name in self.active:  # A macro does not expand in itself, nor later.
                return (*result[:-1], 1), end
            if macro.parameters is not None:
                if end == len(tokens) or tokens[end] != "(":
                    break
                arguments, end = split_arguments(tokens, end + 1, len(macro.parameters))
            result = (*result[:-1], *self.call(name, arguments))
        return result, end

    def call(self, name: Token, arguments: tuple[Tokens, ...]) -> Tokens:
        before = self.calls
        if (name, arguments) not in self.known:
            if not self.is_wanted():
                raise InterruptedError
            body = self.substituted(self.macros[name], arguments)
            self.active.add(name)
            self.known[name, arguments] = self.expanded(body), self.calls - before + 1
            self.active.remove(name)
        result, calls = self.known[name, arguments]
        self.calls = before + calls
        return result

    def substituted(self, macro: Macro, arguments: tuple[Tokens, ...]) -> list[Token]:
        given = dict(zip(macro.parameters or (), arguments, strict=False))
        expanded: dict[str, Tokens] = {}
        result: list[Token] = []
        last: Tokens = ()
        padded = ["", *macro.body, ""]
        for before, word, after in zip(padded, macro.body, padded[2:], strict=False):
            if word in ("#", "##"):
                continue
            part = (1,) if before == "#" else given.get(word, (word,))
            if before == "##" and last and part and last[-1] != ",":
                part = (self.pasted(result.pop(), part[0]), *part[1:])
            elif word in given and before not in ("#", "##") and after != "##":
                if word not in expanded:
                    expanded[word] = self.expanded(part)
                part = expanded[word]
            result += part
            last = part or (last if before == "##" else ())
        return result

    def pasted(self, left: Token, right: Token) -> Token:
        """Words that can never name a macro are alike, so calls with them repeat."""
        if isinstance(left, str) and isinstance(right, str):
            return left + right if left + right in self.all_names else 1
        return length([left, right]) - 1

    @cached_property
    def all_names(self) -> str:
        return " ".join(map(str, self.macros))


def length(tokens: Sequence[Token]) -> int:
    return sum(each if isinstance(each, int) else 1 for each in tokens)


def split_arguments(
    tokens: Sequence[Token], start: int, most: int
) -> tuple[tuple[Tokens, ...], int]:
    """The arguments that begin at `start`, and the index after their `)`."""
    arguments: list[list[Token]] = [[]]
    depth, end = 0, start
    while end < len(tokens):
        word, end = tokens[end], end + 1
        depth += (word == "(") - (word == ")")
        if depth < 0:
            break
        if word == "," and depth == 0 and len(arguments) < most:
            arguments.append([])
        else:
            arguments[-1].append(word)
    return tuple(map(tuple, arguments)), end


def runaway(
    header: Header, probes: str, is_wanted: Callable[[], bool]
) -> InputError | None:
    """The error for the first use of a macro that clang would never finish.

    It raises `InterruptedError` once the answer is no longer wanted.
    """
    expander, texts = Expander(is_wanted), dict(own_texts(header))
    for define in header.all_defines:
        texts[header.path].append("#define " + define.replace("=", " ", 1))
    for lines in texts.values():
        for found in filter(None, map(DEFINE.match, lines)):
            expander.define(*found.groups())
    for path, lines in texts.items():
        if use := expander.first_runaway(lines):
            number, name = use
            hint = "look for a chain of macros in which each uses the one before twice"
            return InputError(f"{path}:{number}: {too_long(name)}", hint)
    if use := expander.first_runaway(probes.splitlines()):
        hint = "leave it, and the macros that use it, out with --skip"
        return InputError(f"{header.path}: {too_long(use[1])}", hint)
    return None


def too_long(name: str) -> str:
    return f"the macro {name} expands to more than {MAX_TOKENS:,} tokens"


def own_texts(header: Header) -> Iterator[tuple[Path, list[str]]]:
    """The lines of the header, and of what it includes from its folder or from -I."""
    pending, seen = header.files, {file.resolve() for file in header.files}
    while pending:
        path = pending.pop()
        yield path, (lines := logical_lines(path.read_text("utf-8-sig", "replace")))
        folders = (path.parent, *header.include_folders, *header.last_folders)
        for found in filter(None, map(INCLUDE.match, lines)):
            paths = (folder / found[1] for folder in folders)
            file = next(filter(Path.is_file, paths), None)
            if file and file.resolve() not in seen:
                seen.add(file.resolve())
                pending.append(file)


def logical_lines(text: str) -> list[str]:
    """Without comments. Lines that are joined to the one before stay as empty ones."""

    def blank(found: re.Match[str]) -> str:
        return found[1] or " " + "\\\n" * found[0].count("\n")

    joined = re.findall(r"((?:.*\\\n)*.*)\n", COMMENT.sub(blank, text) + "\n")
    return [
        line
        for each in joined
        for line in (each.replace("\\\n", ""), *[""] * each.count("\n"))
    ]
