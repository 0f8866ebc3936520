"""What every declaration has: a place, and perhaps a comment and a deprecation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TypedDict

from clang.cindex import Cursor

from cudnngen.ir import Doc, Location, ParameterDoc
from cudnngen.parse import libclang
from cudnngen.parse.comments import Span
from cudnngen.parse.doxygen import parse_comment
from cudnngen.parse.files import File, Files


class Unsupported(Exception):
    """Something that cannot be bound exactly. The message is the reason."""


class ItemFields(TypedDict):
    doc: Doc | None
    deprecated: str | None
    location: Location | None


def checked_name(name: str) -> str:
    if not (name.isascii() and name.isidentifier()):
        raise Unsupported(f"the name '{name}' is not an identifier in every language")
    return name


def with_next(cursors: Sequence[Cursor]) -> Iterator[tuple[Cursor, Cursor | None]]:
    return zip_longest(cursors, cursors[1:])


def span(cursor: Cursor) -> Span:
    extent = cursor.extent
    return Span(libclang.position(extent.start)[2], libclang.position(extent.end)[2])


class Describer:
    def __init__(self, files: Files, docs: bool) -> None:
        self.files = files
        self.docs = docs

    def item(
        self,
        cursor: Cursor,
        following: Cursor | None = None,
        parameters: Sequence[Cursor] = (),
    ) -> ItemFields:
        file, location = self.files.place(cursor)
        doc = None
        # Foreign types go without: the result must not depend on whose copy was read.
        if self.docs and file and file.bound:
            doc = self.doc(file, cursor, following, parameters)
        return ItemFields(
            doc=doc,
            deprecated=libclang.deprecation(cursor),
            location=location if file and file.bound else None,
        )

    def doc(
        self,
        file: File,
        cursor: Cursor,
        following: Cursor | None,
        parameters: Sequence[Cursor],
    ) -> Doc | None:
        def next_span() -> Span | None:
            is_near = following is not None and self.files.place(following)[0] is file
            return span(following) if is_near else None

        comments, extent = file.comments, span(cursor)
        comment = comments.about(extent, next_span)
        has_inner = parameters and comments.any_within(extent)
        if not comment and not has_inner:
            return None
        named = {each.spelling: each for each in parameters if each.spelling}
        doc = parse_comment(comment, named) if comment else Doc()
        if has_inner and not doc.parameters:
            beside = {name: comments.beside(span(c)) for name, c in named.items()}
            doc = with_parameter_comments(doc, beside, comment)
        return None if doc == Doc() else doc


def with_parameter_comments(
    doc: Doc, beside: dict[str, str | None], own: str | None
) -> Doc:
    """Take the comments written beside a function's parameters as their documents."""
    comments = {name: comment for name, comment in beside.items() if comment}
    if list(comments.values()) == [own]:
        return doc
    if own in comments.values():  # It follows `);` and belongs to the last parameter.
        doc = Doc()
    described = [
        ParameterDoc(name, " ".join(" ".join(p.text for p in text.paragraphs).split()))
        for name, comment in comments.items()
        if (text := parse_comment(comment)).paragraphs
    ]
    return replace(doc, parameters=tuple(described))
