"""What every declaration has: a place, and perhaps a comment and a deprecation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import TypedDict

from clang.cindex import Cursor

from cudnngen.ir import Doc, Location, ParameterDoc
from cudnngen.parse import libclang
from cudnngen.parse.comments import Span
from cudnngen.parse.doxygen import parse_comment
from cudnngen.parse.files import File, Files

EMPTY = Doc()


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
    return libclang.offsets(libclang.get_extent(cursor))


class Describer:
    def __init__(self, files: Files, docs: bool) -> None:
        self.files = files
        self.docs = docs

    def item(
        self,
        cursor: Cursor,
        following: Cursor | None = None,
        parameters: Iterable[Cursor] = (),
    ) -> ItemFields:
        file, location = self.files.place(cursor)
        deprecated = libclang.deprecation(cursor)
        # A foreign type gets no comment and no location. Both vary between copies of
        # its header, and the output must not.
        if not (file and file.bound):
            return {"doc": None, "deprecated": deprecated, "location": None}
        doc = self.doc(file, cursor, following, parameters) if self.docs else None
        return {"doc": doc, "deprecated": deprecated, "location": location}

    def doc(
        self,
        file: File,
        cursor: Cursor,
        following: Cursor | None,
        parameters: Iterable[Cursor],
    ) -> Doc | None:
        def next_span() -> Span | None:
            is_near = following is not None and self.files.file_of(following) is file
            return span(following) if is_near else None

        comments, extent = file.comments, span(cursor)
        comment = comments.about(extent, next_span)
        has_inner = comments.any_within(extent)
        if not comment and not has_inner:
            return None
        named = {name: each for each in parameters if (name := each.spelling)}
        doc = parse_comment(comment, named) if comment else EMPTY
        if has_inner and named and not doc.parameters:
            beside = {name: comments.beside(span(c)[1]) for name, c in named.items()}
            doc = with_parameter_comments(doc, beside, comment)
        return None if doc == EMPTY else doc


def with_parameter_comments(
    doc: Doc, beside: dict[str, str | None], own: str | None
) -> Doc:
    """Describe each parameter with the comment that is written beside it."""
    comments = {name: comment for name, comment in beside.items() if comment}
    if list(comments.values()) == [own]:
        return doc
    if own in comments.values():  # It follows `);` and belongs to the last parameter.
        doc = EMPTY
    described = [
        ParameterDoc(name, " ".join(" ".join(p.text for p in text.paragraphs).split()))
        for name, comment in comments.items()
        if (text := parse_comment(comment)).paragraphs
    ]
    return doc.replace(parameters=tuple(described))
