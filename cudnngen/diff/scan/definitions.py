"""Whether code defines a name for itself where it writes it."""

import re
from typing import Literal, NamedTuple

from cudnngen.diff.scan.source_text import SourceText, last_word
from cudnngen.diff.scan.syntaxes import CYTHON, JAVA, C

# After one of these, a name is part of an expression and not of a declaration.
EXPRESSION_WORDS = {"return", "else", "case", "do", "throw", "new", "sizeof", "goto"}
TAGS = {"struct", "union", "enum", "class"}
INTRODUCERS = {"def", "class", "type", "struct", "union", "enum", "const", "static"}
BODY = re.compile(r"(?:const|noexcept|override|throws [\w., ]+|->[^;{()]*|\s)*\{")
RUST_BODY = re.compile(r"[^;{]*\{")
CYTHON_BODY = re.compile(r"[^\n]*:")
ASSIGNED = re.compile(r"(?::[^=(\n]+)?=(?![=>])")
ENUM_HEAD = re.compile(r"\benum\b[\w\s:]*\{\Z")
QUALIFIERS = re.compile(r"\b(?:(?:const|constexpr|volatile|static|inline)\b\s*)+\Z")
LONGEST_ENUM = 20_000  # In characters.


class Definition(NamedTuple):
    kind: Literal["macro", "function", "other"]
    # Where it takes effect. A function's own body often calls the library's.
    end: int


def definition_at(source: SourceText, start: int, end: int) -> Definition | None:
    if source.syntax is C:
        line = source.line_around(start)
        head = source.code[line.start : start]
        if head.lstrip().startswith("#"):
            is_macro = re.fullmatch(r"\s*#\s*(define|undef)\s+", head)
            return Definition("macro", line.end) if is_macro else None
        if is_c_type(source, start, end) or is_enumerator(source, start):
            return Definition("other", end)
    if source.syntax in (C, JAVA):
        return typed_definition(source, start, end)
    return keyword_definition(source, start, end)


def is_c_type(source: SourceText, start: int, end: int) -> bool:
    before, after = source.before(start), source.after(end)
    word = last_word(before)
    if word in TAGS:
        return after.startswith(("{", ":")) and not after.startswith("::")
    if word == "using":
        return after.startswith("=")
    if before.endswith("}"):
        return after.startswith((";", ","))
    if re.search(r"\([\w\s]*\*\Z", before) and re.match(r"\)\s*\(", after):
        return follows_type(before[: before.rindex("(")].rstrip())
    statement = re.split(r"[;{}]", before)[-1]
    return "typedef" in statement.split() and after.startswith((";", "["))


def is_enumerator(source: SourceText, start: int) -> bool:
    before = re.sub(r"(\n\s*#.*)+\Z", "", source.before(start)).rstrip()
    if not before.endswith(("{", ",")):
        return False
    keyword = source.code.rfind("enum", max(start - LONGEST_ENUM, 0), start)
    opening = source.opening_around(start, start - keyword) if keyword >= 0 else None
    return opening is not None and bool(ENUM_HEAD.search(source.before(opening + 1)))


def follows_type(before: str) -> bool:
    """A line that is a directive, such as `#endif`, does not lead into the next."""
    if before[before.rfind("\n") + 1 :].lstrip().startswith("#"):
        return False
    word = last_word(QUALIFIERS.sub("", before).rstrip("*& \n"))
    return bool(word) and not before.endswith("&&") and word not in EXPRESSION_WORDS


def typed_definition(source: SourceText, start: int, end: int) -> Definition | None:
    """A function with a body, or a variable with a value. A prototype is a use."""
    before, after = source.before(start), source.after(end)
    if not follows_type(before):
        return None
    if after.startswith("("):
        past_parameters = source.past_closing(end)
        if body := BODY.match(source.code, past_parameters):
            return Definition("function", source.past_closing(body.end() - 1))
        is_static = "static" in re.split(r"[;{}=(]", before)[-1].split()
        is_forward = is_static and source.syntax is C
        return Definition("function", past_parameters) if is_forward else None
    return Definition("other", end) if re.match("=(?!=)", after) else None


def keyword_definition(source: SourceText, start: int, end: int) -> Definition | None:
    """In Rust, Python and Cython."""
    head = source.code[source.line_around(start).start : start].strip()
    word, after = last_word(head), source.after(end)
    if word == "fn":
        has_body = RUST_BODY.match(source.code, source.past_closing(end))
        return Definition("function", end) if has_body else None
    if source.syntax is CYTHON and re.fullmatch(r"cp?def\b[^=(]*", head):
        has_body = CYTHON_BODY.match(source.code, source.past_closing(end))
        is_function = after.startswith("(") and has_body
        return Definition("function", end) if is_function else None
    if word in INTRODUCERS:
        # Not Cython's `struct name` from a header, nor Rust's `*const name`.
        is_own = word in ("def", "class") or source.syntax is not CYTHON
        is_own &= not head.endswith(("*const", "'static"))
        return Definition("other", end) if is_own else None
    return Definition("other", end) if not head and ASSIGNED.match(after) else None
