"""Shapes: types reduced to kind, size and sign, so that languages can be compared.

A driver writes a type in prefix notation, one word for each node:

    i32 u32 n32    an integer: signed, unsigned, or with no sign stated
    f64 bool void
    * T            a pointer; `*const` and `*mut` where the language says which
    [4] T          an array; `[]` is any number of dimensions of any length
    fn2 R A B      a function of two parameters
    @name          the bindings' type of that name
    ?              something that the language does not state
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal[
    "?", "void", "bool", "integer", "float", "pointer", "array", "record", "function",
    "other",
]  # fmt: skip


class Member(NamedTuple):
    name: str | None  # None for an anonymous struct or union.
    offset: int
    shape: Shape
    bits: tuple[int, int] | None = None  # A first bit within the byte, and a width.

    @property
    def span(self) -> tuple[int, int]:
        """Its first bit within the record, and its width."""
        start, width = self.bits or (0, 8 * self.shape.size)
        return 8 * self.offset + start, width


@dataclass(eq=False)
class Shape:
    """Each enum and record is one object, so `is` tells whether two are the same."""

    kind: Kind
    size: int = 0
    signed: bool | None = None
    const: bool | None = None  # Of what a pointer points to.
    length: int | None = None
    # A pointer's target, an array's element, or a function's result and parameters.
    parts: list[Shape] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)
    enumerators: list[str] = field(default_factory=list)
    spelling: str = ""  # How C writes an enum, a record or a number.

    def __str__(self) -> str:
        match self.kind:
            case _ if self.spelling and (self.enumerators or self.kind == "record"):
                return self.spelling
            case "integer":
                sign = {True: "i", False: "u", None: "int"}[self.signed]
                return f"{sign}{8 * self.size}"
            case "float":
                return f"f{8 * self.size}"
            case "pointer":
                return f"*{'const ' if self.const else ''}{self.parts[0]}"
            case "array" if self.length is None:
                return str(self.parts[0])
            case "array":
                return f"[{self.parts[0]}; {self.length}]"
            case "function":
                return f"fn({', '.join(map(str, self.parts[1:]))}) -> {self.parts[0]}"
        return self.spelling or self.kind

    @property
    def is_text(self) -> bool:
        """Whether it points to, or is an array of, plain `char`."""
        return self.kind in ("pointer", "array") and self.parts[0].spelling == "char"

    def reachable(self, start: int = 0) -> Iterator[Member]:
        """The members that C code can name, including those of anonymous members."""
        for each in self.members:
            if each.name is None:
                yield from each.shape.reachable(start + each.offset)
            else:
                yield each._replace(offset=start + each.offset)


UNKNOWN = Shape("?")


def read_shape(text: str, named: Mapping[str, Shape]) -> Shape:
    """`named` gives the compiler's type for each of the bindings' names."""

    def read(words: Iterator[str]) -> Shape:
        match word := next(words):
            case "?":
                return UNKNOWN
            case "void":
                return Shape("void")
            case "bool":
                return Shape("bool", 1)
            case "*" | "*const" | "*mut":
                const = None if word == "*" else word == "*const"
                return Shape("pointer", const=const, parts=[read(words)])
            case _ if word[0] == "@":
                return named.get(word[1:], Shape("other", spelling=word[1:]))
            case _ if word[0] == "[":
                length = None if word == "[]" else int(word[1:-1])
                return Shape("array", length=length, parts=[read(words)])
            case _ if word.startswith("fn"):
                parts = [read(words) for _ in range(int(word[2:]) + 1)]
                return Shape("function", parts=parts)
            case _ if word[0] == "f":
                return Shape("float", int(word[1:]) // 8)
        signed = {"i": True, "u": False, "n": None}[word[0]]
        return Shape("integer", int(word[1:]) // 8, signed)

    return read(iter(text.split()))


def agree(c: Shape, bound: Shape) -> bool:
    """Whether everything that the bindings state about a type is also true in C."""
    if c is bound or bound.kind == "?":
        return True
    if bound.kind == "array" and bound.length is None:
        while c.kind == "array":
            c = c.parts[0]
        return agree(c, bound.parts[0])
    if c.kind != bound.kind or c.kind == "record":
        return False
    if c.enumerators and bound.enumerators:
        return False
    if c.kind in ("integer", "float", "other"):
        return c.size == bound.size and compatible(c.signed, bound.signed)
    return (
        c.length == bound.length
        and compatible(c.const, bound.const)
        and len(c.parts) == len(bound.parts)
        and all(map(agree, c.parts, bound.parts))
    )


def compatible(first: bool | None, second: bool | None) -> bool:
    return first is None or second is None or first == second
