"""How many tokens each use of a macro expands to, worked out from the text alone.

This runs while clang is stuck, so it cannot ask clang. It reads every branch of an
`#if`, and does not follow `##`. That is enough to name a cause, but never to bind.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cudnngen.errors import InputError
from cudnngen.parse.header import Header

MAX_TOKENS = 10_000_000
STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
COMMENT = re.compile(rf"({STRING})|//.*|/\*(?s:.*?)\*/")
TOKEN = re.compile(rf"{STRING}|\w+|\S")
DEFINE = re.compile(r"\s*#\s*define\s+(\w+)(?:\(([^)]*)\))?(.*)")
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)')
NOT_EXPANDED = re.compile(r"\s*#(?!\s*(if|elif|include)\b).*|\bdefined\W+\w+")
FIXED = ""  # In a size, the key of the tokens that come from no parameter.


class Macro(NamedTuple):
    parameters: list[str] | None
    body: list[str]


class Sizes:
    """A size counts the fixed tokens, and how often each parameter appears."""

    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self.known: dict[str, Counter[str]] = {}

    def define(self, name: str, parameters: str | None, body: str) -> None:
        names = None
        if parameters is not None:
            names = re.findall(r"\w+", re.sub(r"\B\.\.\.", "__VA_ARGS__", parameters))
        self.macros[name] = Macro(names, TOKEN.findall(body))

    def of_macro(self, name: str) -> Counter[str]:
        if name not in self.known:
            self.known[name] = Counter([FIXED])  # A macro does not expand in itself.
            parameters, body = self.macros[name]
            self.known[name] = self.of_tokens(body, parameters or ())
        return self.known[name]

    def of_tokens(self, tokens: list[str], parameters: Sequence[str]) -> Counter[str]:
        total = Counter[str]()
        for _, size in self.uses(tokens, parameters):
            total.update(size)
        return total

    def uses(
        self, tokens: list[str], parameters: Sequence[str] = ()
    ) -> Iterator[tuple[int, Counter[str]]]:
        """The index and the size of each token, or of each call of a macro."""
        end = 0
        while (start := end) < len(tokens):
            word, end = tokens[start], start + 1
            macro = self.macros.get(word)
            if word in parameters:
                yield start, Counter([word])
            elif macro and macro.parameters is None:
                yield start, self.of_macro(word)
            elif macro and tokens[end : end + 1] == ["("]:
                arguments, end = split_arguments(tokens, end + 1)
                sizes = [self.of_tokens(each, parameters) for each in arguments]
                yield start, self.of_call(word, sizes)
            else:
                yield start, Counter([FIXED])

    def of_call(self, name: str, arguments: list[Counter[str]]) -> Counter[str]:
        size, parameters = self.of_macro(name), self.macros[name].parameters or [FIXED]
        total = Counter({FIXED: max(size[FIXED], 1)})
        for index, argument in enumerate(arguments):
            times = size[parameters[min(index, len(parameters) - 1)]]
            total.update({key: count * times for key, count in argument.items()})
        return total


def split_arguments(tokens: list[str], start: int) -> tuple[list[list[str]], int]:
    """The arguments that begin at `start`, and the index after their `)`."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for index in range(start, len(tokens)):
        word = tokens[index]
        depth += (word == "(") - (word == ")")
        if depth < 0:
            return arguments, index + 1
        if word == "," and depth == 0:
            arguments.append([])
        else:
            arguments[-1].append(word)
    return arguments, len(tokens)


def runaway(header: Header, probes: str) -> InputError | None:
    """The error for the first use of a macro that clang would never finish."""
    sizes, texts = Sizes(), dict(own_texts(header))
    for define in header.all_defines:
        texts[header.path].append("#define " + define.replace("=", " ", 1))
    for lines in texts.values():
        for found in filter(None, map(DEFINE.match, lines)):
            sizes.define(*found.groups())
    for path, lines in texts.items():
        if use := first_runaway(sizes, lines):
            number, name = use
            hint = "look for a chain of macros in which each uses the one before twice"
            return InputError(f"{path}:{number}: {too_long(name)}", hint)
    if use := first_runaway(sizes, probes.splitlines()):
        hint = "leave it, and the macros that use it, out with --skip"
        return InputError(f"{header.path}: {too_long(use[1])}", hint)
    return None


def too_long(name: str) -> str:
    return f"the macro {name} expands to more than {MAX_TOKENS:,} tokens"


def first_runaway(sizes: Sizes, lines: list[str]) -> tuple[int, str] | None:
    """The line's number and the macro's name."""
    numbered = [
        (number, word)
        for number, line in enumerate(lines, 1)
        for word in TOKEN.findall(NOT_EXPANDED.sub("", line))
    ]
    uses = sizes.uses([word for _, word in numbered])
    return next((numbered[i] for i, size in uses if size[FIXED] > MAX_TOKENS), None)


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
