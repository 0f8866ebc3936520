"""Small uses of each macro, appended to the header for clang to compile.

What a macro means is then read from the compiler, never from the macro's text.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from clang.cindex import Cursor

from cudnngen.errors import InputError
from cudnngen.ir import Platform
from cudnngen.parse import libclang
from cudnngen.parse.compiler import MAIN_FILE, compile_header, complaints
from cudnngen.parse.header import Header

PREFIX = "cudnngen_probe_"
PLATFORM_PROBE = "enum @ { @a = sizeof(void *), @b = sizeof(long), @c = (char)-1 < 0 };"
MAX_EXPANSION_TOKENS = 20_000
# Built-in macros that probes undefine, since they differ between runs or machines.
UNSTABLE = "DATE TIME TIMESTAMP FILE FILE_NAME BASE_FILE LINE COUNTER INCLUDE_LEVEL"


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
        words = [
            libclang.token_text(unit, token).replace("\\\n", "") for token in tokens
        ]
        words = [word.replace("\\\r\n", "") for word in words]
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


class Expansion(NamedTuple):
    tokens: int
    contained: bool  # Its brackets match, so a probe of it cannot break later probes.


class Expansions:
    """An estimate of what each macro expands to, made without expanding it."""

    def __init__(self, definitions: Mapping[str, Definition], header: Header) -> None:
        self.definitions = definitions
        self.header = header
        self.known: dict[str, Expansion] = {}

    def of(self, name: str) -> Expansion:
        if name not in self.definitions:
            return Expansion(1, name not in ("{", "}", ";", "_Pragma"))
        if name not in self.known:
            self.known[name] = Expansion(1, True)  # A macro does not expand in itself.
            body = self.definitions[name].body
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
            self.known[name] = Expansion(tokens, contained)
        return self.known[name]


def argument_names(macro: Definition) -> list[str]:
    return [
        f"{PREFIX}argument{index}" for index, _ in enumerate(macro.parameters or ())
    ]


def probe_lines(macro: Definition, contained: bool) -> Iterable[tuple[str, str]]:
    """Each probe's role and text, in which `@` stands for its name."""
    yield "defined", "int @;"
    if not contained:
        return
    if macro.parameters is None:
        yield "value", f"void @(void) {{ (void)({macro.name}); }}"
        yield "type", f"typedef {macro.name} @;"
        yield "decoration", f"{macro.name} void @(void);"
        yield "qualifier", f"int *{macro.name} @;"
    elif "..." not in macro.parameters:
        names = argument_names(macro)
        call = f"{macro.name}({', '.join(names)})"
        for role, type_ in (("narrow", "int"), ("wide", "long long")):
            declared = ", ".join(f"{type_} {name}" for name in names) or "void"
            yield role, f"void @({declared}) {{ (void)({call}); }}"


class Probes:
    def __init__(
        self, header: Header, macros: list[Definition], expansions: Expansions
    ) -> None:
        lines = [PLATFORM_PROBE.replace("@", PREFIX)]
        lines += [f"#undef __{name}__" for name in UNSTABLE.split()]
        line_of: dict[str, int] = {}
        for macro in macros:
            lines.append(f"#ifdef {macro.name}")
            for role, text in probe_lines(macro, expansions.of(macro.name).contained):
                name = f"{PREFIX}{role}_{macro.name}"
                lines.append(text.replace("@", name))
                line_of[name] = len(lines)
            lines.append("#endif")
        self.unit = compile_header(header, "\n".join(lines) + "\n", macros=False)
        found = [each for each in complaints(self.unit) if each.file == MAIN_FILE]
        failed = {each.line for each in found if each.is_error}
        self.warnings = {(each.line, each.option) for each in found}
        self.line_of = line_of
        self.definitions = expansions.definitions
        top = libclang.children(self.unit.cursor)
        split = next(i for i in reversed(range(len(top))) if top[i].spelling == PREFIX)
        self.header = top[:split]
        pointer, long, signed = (c.enum_value for c in libclang.children(top[split]))
        self.platform = Platform(pointer, long, bool(signed))
        self.compiled = {
            name: cursor
            for cursor in top[split:]
            if (name := cursor.spelling) in line_of and line_of[name] not in failed
        }

    def get(self, role: str, macro: Definition) -> Cursor | None:
        return self.compiled.get(f"{PREFIX}{role}_{macro.name}")

    def expression(self, role: str, macro: Definition) -> Cursor | None:
        """What is cast to `void` in a probe function."""
        node = self.get(role, macro)
        for _ in ("body", "cast", "operand"):
            inner = libclang.children(node) if node is not None else []
            node = inner[-1] if inner else None
        return node

    def warned(self, role: str, macro: Definition, option: str) -> bool:
        return (self.line_of[f"{PREFIX}{role}_{macro.name}"], option) in self.warnings
