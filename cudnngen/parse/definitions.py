"""The text of each macro, and what can be told from it without expanding it."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from clang.cindex import Cursor

from cudnngen.errors import InputError
from cudnngen.parse import libclang
from cudnngen.parse.header import Header

MAX_EXPANSION_TOKENS = 20_000
SPLICE = re.compile(r"\\[ \t]*(?:\r\n?|\n)")
# Built-in names whose value depends on where or when they are used.
POSITIONS = ("__LINE__", "__COUNTER__", "__builtin_LINE", "__builtin_COLUMN")
VARYING = (
    *POSITIONS,
    *("__DATE__", "__TIME__", "__TIMESTAMP__", "__INCLUDE_LEVEL__"),
    *("__FILE__", "__FILE_NAME__", "__BASE_FILE__", "__VERSION__"),
    *("__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"),
    *("__FUNCDNAME__", "__FUNCSIG__", "__builtin_FUNCSIG"),
    *("__builtin_FILE", "__builtin_FILE_NAME", "__builtin_FUNCTION"),
)
# These look at a word's spelling or type, which for an argument are the probe's own.
INSPECTING = ("#", "__has_", "__is_identifier", "__is_target_", "__builtin_types_")
DIAGNOSTIC = r'_Pragma\n\(\n"(?:GCC|clang) diagnostic {}"\n\)'
PUSH, IGNORED, POP = map(DIAGNOSTIC.format, ("push", "ignored .*", "pop"))
SILENCED = re.compile(rf"{PUSH}\n(?:{IGNORED}\n)*((?:.*\n)*){POP}")


class Definition:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.name: str = cursor.spelling

    @cached_property
    def parts(self) -> tuple[list[str] | None, list[str]]:
        unit = self.cursor.translation_unit
        tokens = [
            token
            for token in self.cursor.get_tokens()
            if token.kind.value != libclang.COMMENT_TOKEN
        ]
        words = [SPLICE.sub("", libclang.token_text(unit, token)) for token in tokens]
        if words[1:2] == ["("] and tokens[0].extent.end == tokens[1].extent.start:
            close = words.index(")")
            return [word for word in words[2:close] if word != ","], words[close + 1 :]
        return None, words[1:]

    @property
    def parameters(self) -> list[str] | None:
        """None for an object-like macro."""
        return self.parts[0]

    @property
    def body(self) -> list[str]:
        return self.parts[1]

    @property
    def is_flag(self) -> bool:
        """As an include guard is: it has no parameters and no body."""
        return self.parts == (None, [])


def without_diagnostic_pragmas(body: list[str]) -> list[str]:
    """Pragmas that silence warnings only within a macro cannot affect later probes."""
    if body[:1] == ["_Pragma"] and (found := SILENCED.fullmatch("\n".join(body))):
        return found[1].splitlines()
    return body


class Expansion(NamedTuple):
    tokens: int
    contained: bool  # Its brackets match, so a probe of it cannot break later probes.
    varying: frozenset[str] = frozenset()  # Those of `VARYING` that it uses.
    inspects: bool = False  # It uses one of `INSPECTING`.


class Expansions:
    """An estimate of what each macro expands to, made without expanding it."""

    def __init__(self, definitions: Mapping[str, Definition], header: Header) -> None:
        self.definitions = definitions
        self.header = header
        self.known: dict[str, Expansion] = {}

    def of(self, name: str) -> Expansion:
        if name in VARYING:
            return Expansion(1, True, frozenset([name]))
        if name not in self.definitions:
            if name != "##" and name.startswith(INSPECTING):
                return Expansion(1, True, inspects=True)
            return Expansion(1, name not in ("{", "}", ";", "_Pragma"))
        if name not in self.known:
            self.known[name] = Expansion(1, True)  # A macro does not expand in itself.
            body = without_diagnostic_pragmas(self.definitions[name].body)
            parts, count = [self.of(word) for word in body], Counter(body)
            balanced = count["("] == count[")"] and count["["] == count["]"]
            tokens = sum(part.tokens for part in parts)
            if tokens > MAX_EXPANSION_TOKENS:
                raise InputError(
                    f"{self.header.path}: the macro {name} expands to more than "
                    f"{MAX_EXPANSION_TOKENS} tokens",
                    "leave it, and the macros that use it, out with --skip",
                )
            contained = balanced and all(part.contained for part in parts)
            varying = frozenset[str]().union(*(part.varying for part in parts))
            inspects = any(part.inspects for part in parts)
            self.known[name] = Expansion(tokens, contained, varying, inspects)
        return self.known[name]

    def varying_in(self, variable: Cursor) -> str | None:
        """What makes a variable's value differ between runs or machines."""
        unit = variable.translation_unit
        words = [libclang.token_text(unit, each) for each in variable.get_tokens()]
        used = (name for word in words for name in self.of(word).varying)
        return min((name for name in used if name not in POSITIONS), default=None)
