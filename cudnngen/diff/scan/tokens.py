"""Source files as tokens, without their comments."""

import re
from collections.abc import Iterator
from functools import cache
from typing import ClassVar, Literal, NamedTuple

from pygments.lexer import Lexer, include
from pygments.lexers import find_lexer_class_by_name
from pygments.lexers.c_cpp import CppLexer
from pygments.token import Comment, Punctuation, String, _TokenType, is_token_subtype

from cudnngen.diff.effects import Language

C_FAMILY = ".c .h .cc .hh .cpp .hpp .cxx .hxx .c++ .h++ .cu .cuh .inl .inc .ipp .tpp"
SUFFIXES: dict[str, Language] = {
    **dict.fromkeys(C_FAMILY.split(), "c"),
    ".rs": "rust",
    ".java": "java",
    ".py": "python",
    ".pyi": "python",
}
# Pygments gives `a.b.c` as one token in an import, and `name!` in a macro call.
PIECE = re.compile(r"\\\n|\w+|->|==|\S|\n")


class Token(NamedTuple):
    kind: Literal["code", "string"]
    text: str
    offset: int


class FlatCppLexer(CppLexer):
    """The C++ lexer without its slow search for function definitions."""

    tokens: ClassVar = {
        "root": [(r"[{};`]", Punctuation), include("whitespace"), include("statements")]
    }


@cache
def lexer_for(language: Language) -> Lexer:
    kind = FlatCppLexer if language == "c" else find_lexer_class_by_name(language)
    return kind()


@cache
def role(type_: _TokenType) -> Literal["comment", "string", "code"]:
    if is_token_subtype(type_, Comment) or is_token_subtype(type_, String.Doc):
        return "comment"
    return "string" if is_token_subtype(type_, String) else "code"


def tokens(text: str, language: Language) -> Iterator[Token]:
    """Words, signs, line ends and the pieces of strings."""
    # Pygments takes a directive for a comment. Without its `#`, it is lexed as code.
    shown = text.replace("#", "`") if language == "c" else text
    lexed = lexer_for(language).get_tokens_unprocessed(f"{shown}\n")
    for offset, type_, value in lexed:
        kind, end = role(type_), offset + len(value)
        if kind == "string":
            yield Token(kind, value, offset)
        elif kind == "comment":
            if value.endswith("\n"):
                yield Token("code", "\n", end - 1)
        elif value != " ":
            for piece in PIECE.finditer(text, offset, end):
                if piece[0] != "\\\n":
                    yield Token(kind, piece[0], piece.start())
