"""What decides which lines are built: C's directives, and a build file's `if`."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from cudnngen.diff.scan.conditions import TOKEN, UNKNOWN, Macro, Token, Value
from cudnngen.diff.scan.definitions import definition_at
from cudnngen.diff.scan.scopes import Scope, scope_at
from cudnngen.diff.scan.source_text import SourceText
from cudnngen.diff.scan.syntaxes import CMAKE, CYTHON, MAKE, MESON, TEMPLATES, C
from cudnngen.diff.scan.upgrade import Release, Upgrade

Kind: TypeAlias = Literal["if", "elif", "endif", "define", "undef", "include", "own"]

C_DIRECTIVE = re.compile(r"^[ \t\f]*#[ \t]*(\w+)(.*)", re.MULTILINE)
DEFINITION = re.compile(r"\s*(\w+)(?:\(([^)]*)\))?(.*)")
HEADER = r'[<"]([^>"]*)[>"]'
HAS_INCLUDE = re.compile(rf"__has_include\s*\(\s*{HEADER}\s*\)")
POP_MACRO = re.compile(r'\s*pop_macro\s*\(\s*"(\w+)"')
INCLUDES = ("include", "include_next", "import")
CYTHON_EXTERN = re.compile(r"""\bcdef\s+extern\s+from\s+["']<?([^"'>]+)""")

BRANCHES = {
    CMAKE: re.compile(r"(?im)^[ \t]*(if|elseif|else|endif)[ \t]*(?=\()"),
    MAKE: re.compile(
        r"(?m)^[ \t]*(else +if|if(?=n?eq|n?def)|else|endif)(n?eq|n?def|\b).*"
    ),
    MESON: re.compile(r"(?m)^[ \t]*(if|elif|else|endif)\b(.*)"),
}
CONNECTIVE = re.compile(r"(?i)(\b(?:AND|OR|NOT)\b|(?<![\w$])\(|\))")
SIGNS = {
    "AND": "&&", "OR": "||", "NOT": "!", "EQUAL": "==", "STREQUAL": "==",
    "LESS": "<", "LESS_EQUAL": "<=", "GREATER": ">", "GREATER_EQUAL": ">=",
}  # fmt: skip
COMPARISON = re.compile(
    r"\W*(?P<variable>[\w.]+)[\s\"'}]*(?:VERSION_)?"
    r"(?P<sign>(?:LESS|GREATER)(?:_EQUAL)?|(?:STR)?EQUAL|[<>=!]=|[<>])"
    r"[\s\"']*(?P<number>\d{1,9}(?:\.\d{1,9})*)[\s\"']*"
)


class Directive(NamedTuple):
    kind: Kind  # "else" is an "elif" that is true. "own" is any other definition.
    start: int
    end: int  # Where it takes effect.
    name: str = ""  # What it defines or includes.
    condition: tuple[Token, ...] = ()
    macro: Macro = Macro(())
    scope: Scope = ()  # Of an "own".


def directives(
    source: SourceText, upgrade: Upgrade, release: Release
) -> list[Directive]:
    if source.syntax is C:
        found = [*c_directives(source, release), *own_definitions(source, upgrade)]
        return sorted(found, key=lambda each: each.end)
    if source.syntax is CYTHON:
        externs = CYTHON_EXTERN.finditer(source.uncommented)
        return [Directive("include", *each.span(), each[1]) for each in externs]
    if source.syntax in BRANCHES:
        return list(build_directives(source, upgrade, release))
    return []


def c_directives(source: SourceText, release: Release) -> Iterator[Directive]:
    for line in C_DIRECTIVE.finditer(source.code):
        word, (start, end) = line[1], line.span()
        rest = source.uncommented[line.start(2) : end]
        kind: Kind = "if" if word.startswith("if") else "elif"
        if word in ("if", "elif"):
            yield Directive(kind, start, end, condition=c_condition(rest, release))
        elif word in ("ifdef", "ifndef", "elifdef", "elifndef"):
            test = ["!"] * word.endswith("ndef") + ["defined", *TOKEN.findall(rest)[:1]]
            yield Directive(kind, start, end, condition=tuple(test))
        elif word == "else":
            yield Directive("elif", start, end, condition=("1",))
        elif word == "endif":
            yield Directive("endif", start, end)
        elif word in INCLUDES and (header := re.search(HEADER, rest)):
            yield Directive("include", start, end, header[1])
        elif word == "undef" and source.path.suffix in TEMPLATES:
            # In config.h.in, this is the line that `configure` makes a definition.
            yield Directive("define", start, end, rest.strip(), macro=UNKNOWN)
        elif word == "undef":
            yield Directive("undef", start, end, rest.strip())
        elif word == "pragma" and (popped := POP_MACRO.match(rest)):
            yield Directive("define", start, end, popped[1], macro=UNKNOWN)
        elif word == "define" and (parts := DEFINITION.match(rest)):
            yield Directive("define", start, end, parts[1], macro=macro_of(parts))


def macro_of(definition: re.Match[str]) -> Macro:
    listed, body = definition[2], tuple(TOKEN.findall(definition[3]))
    return Macro(body, None if listed is None else tuple(re.findall(r"[\w.]+", listed)))


def c_condition(text: str, release: Release) -> tuple[Token, ...]:
    tokens: list[Token] = []
    for index, piece in enumerate(HAS_INCLUDE.split(text)):
        is_header = index % 2
        tokens += [release.has_header(piece)] if is_header else TOKEN.findall(piece)
    return tuple(tokens)


def own_definitions(source: SourceText, upgrade: Upgrade) -> Iterator[Directive]:
    names = set(upgrade.word.findall(source.text)) - upgrade.new.api.names
    for word in upgrade.words_in(source, names):
        found = definition_at(source, *word.span())
        if found and found.kind != "macro":
            scope = scope_at(source, word.start())
            yield Directive("own", found.end, found.end, word[0], scope=scope)


def build_directives(
    source: SourceText, upgrade: Upgrade, release: Release
) -> Iterator[Directive]:
    for line in BRANCHES[source.syntax].finditer(source.code):
        word, (start, end) = line[1].lower(), line.span()
        if source.syntax is CMAKE:
            end = source.past_closing(end)
        text = as_infix(source.uncommented[line.end(1) : end], source)
        if word == "endif":
            yield Directive("endif", start, end)
            continue
        test = ["1"] if word == "else" else build_condition(text, upgrade, release)
        kind: Kind = "if" if word == "if" else "elif"
        yield Directive(kind, start, end, condition=tuple(test))


def as_infix(text: str, source: SourceText) -> str:
    """Writes Make's and Meson's comparisons of a version as `variable < 9`."""
    if source.syntax is MAKE:
        sign = "!=" if text.startswith("n") else "=="
        return re.sub(r"[$()]", "", re.sub(r"^\w+", "", text)).replace(",", sign)
    text = re.sub(r"\.version_compare\(([^)]*)\)", r" \1", text)
    return re.sub(r"\(\)|\.to_int\b", "", text) if source.syntax is MESON else text


def build_condition(text: str, upgrade: Upgrade, release: Release) -> Iterator[Token]:
    for piece in map(str.strip, CONNECTIVE.split(text)):
        if piece.upper() in SIGNS or piece in ("(", ")"):
            yield SIGNS.get(piece.upper(), piece)
        elif piece:
            yield build_clause(piece, upgrade, release)


def build_clause(text: str, upgrade: Upgrade, release: Release) -> Value:
    """A variable's meaning is taken from its name, such as CUDNN_VERSION_MAJOR."""
    if text.startswith("EXISTS"):
        return release.has_header(text.rstrip('"'))
    parts = COMPARISON.fullmatch(text)
    if parts and upgrade.is_version_name(parts["variable"]):
        sign = SIGNS.get(parts["sign"], parts["sign"])
        return release.compare(parts["variable"], sign, parts["number"])
    is_test = len(text.split()) > 1 and not text.startswith("DEFINED")
    words = re.findall(r"[\w.]+", text)
    return Value(None, is_test and any(map(upgrade.is_version_name, words)))
