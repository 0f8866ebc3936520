"""A comment, split into its parts. All of it is plain text: targets must escape it."""

from typing import Literal, TypeAlias

from cudnngen.ir.node import Node

Direction: TypeAlias = Literal["in", "out", "in,out"]


class Paragraph(Node, frozen=True):
    text: str  # One line, unless verbatim.
    verbatim: bool = False  # Code or a list, whose line breaks matter.


class ParameterDoc(Node, frozen=True):
    name: str
    text: str
    direction: Direction | None = None


class ReturnDoc(Node, frozen=True):
    text: str
    value: str | None = None  # The enumerator of a `@retval`.


class Doc(Node, frozen=True):
    paragraphs: tuple[Paragraph, ...] = ()
    parameters: tuple[ParameterDoc, ...] = ()  # Only those that the function has.
    returns: tuple[ReturnDoc, ...] = ()
    see: tuple[str, ...] = ()  # Often, but not always, names in the same API.
    since: str | None = None
    deprecated: str | None = None  # Advice only: the attribute is what deprecates.
