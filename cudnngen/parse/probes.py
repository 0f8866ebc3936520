"""Small uses of each macro, appended to the header for clang to compile.

What a macro means is then read from the compiler, never from the macro's text.
"""

from collections.abc import Iterable

from clang.cindex import Cursor, CursorKind, TranslationUnit

from cudnngen.ir import Platform
from cudnngen.parse import libclang
from cudnngen.parse.compiler import MAIN_FILE, compile_header, complaints
from cudnngen.parse.definitions import VARYING, Definition, Expansions
from cudnngen.parse.dialects import Dialect
from cudnngen.parse.header import Header

PREFIX = "cudnngen_probe_"
PLATFORM_PROBE = "enum @ { @a = sizeof(void *), @b = sizeof(long), @c = (char)-1 < 0 };"
# `Expansions` sees most uses of these. This stops those that `##` makes.
PRELUDE = [
    line
    for name in VARYING
    for line in (f"#undef {name}", f"#define {name} {PREFIX}varies")
]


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
        self,
        header: Header,
        dialect: Dialect,
        macros: list[Definition],
        expansions: Expansions,
    ) -> None:
        lines = [PLATFORM_PROBE.replace("@", PREFIX)]
        lines.append(f"void {PREFIX}symbol(void);")
        lines += PRELUDE
        line_of: dict[str, int] = {}
        for macro in macros:
            lines.append(f"#ifdef {macro.name}")
            for role, text in probe_lines(macro, expansions.of(macro.name).contained):
                name = f"{PREFIX}{role}_{macro.name}"
                lines.append(text.replace("@", name))
                line_of[name] = len(lines)
            lines.append("#endif")
        self.header_file, self.dialect = header, dialect
        self.unit = self.compile(lines)
        found = [each for each in complaints(self.unit) if each.file == MAIN_FILE]
        failed = {each.line for each in found if each.is_error}
        self.warnings = {(each.line, each.option) for each in found}
        self.line_of = line_of
        self.expansions = expansions
        self.definitions = expansions.definitions
        top = libclang.children(self.unit.cursor)
        split = next(i for i in reversed(range(len(top))) if top[i].spelling == PREFIX)
        self.header = top[:split]
        pointer, long, signed = (c.enum_value for c in libclang.children(top[split]))
        self.platform = Platform(pointer, long, bool(signed))
        # What the platform puts before every symbol: an underscore on macOS.
        self.symbol_prefix = top[split + 1].mangled_name.removesuffix(f"{PREFIX}symbol")
        # A label may come with a later declaration, even in a file that is not bound.
        named = (CursorKind.FUNCTION_DECL, CursorKind.VAR_DECL)
        self.with_attributes = {
            each.spelling: each
            for each in libclang.of_kind(self.header, *named)
            if libclang.has_attributes(each)
        }
        self.compiled = {
            name: cursor
            for cursor in top[split:]
            if (name := cursor.spelling) in line_of and line_of[name] not in failed
        }

    def compile(self, lines: Iterable[str]) -> TranslationUnit:
        """Parse the header again, followed by these lines."""
        return compile_header(self.header_file, self.dialect, "\n".join(lines) + "\n")

    def symbol(self, declaration: Cursor) -> str:
        """The name under which a library exports a function or a variable."""
        name: str = declaration.spelling
        if (last := self.with_attributes.get(name)) is None:
            return name
        return str(last.mangled_name).removeprefix(self.symbol_prefix)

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
