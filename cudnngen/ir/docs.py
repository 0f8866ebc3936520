"""A comment, split into its parts. All of it is plain text: targets must escape it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Direction: TypeAlias = Literal["in", "out", "in,out"]


@dataclass(frozen=True)
class Paragraph:
    text: str  # One line, unless verbatim.
    verbatim: bool = False  # Code or a list, whose line breaks matter.


@dataclass(frozen=True)
class ParameterDoc:
    name: str
    text: str
    direction: Direction | None = None


@dataclass(frozen=True)
class ReturnDoc:
    text: str
    value: str | None = None  # The enumerator of a `@retval`.


@dataclass(frozen=True)
class Doc:
    paragraphs: tuple[Paragraph, ...] = ()
    parameters: tuple[ParameterDoc, ...] = ()  # Only those that the function has.
    returns: tuple[ReturnDoc, ...] = ()
    see: tuple[str, ...] = ()  # Often, but not always, names in the same API.
    since: str | None = None
    deprecated: str | None = None  # Advice only: the attribute is what deprecates.
