"""The files that clang read: which of them are bound, and where things are in them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from clang.cindex import Cursor, CursorKind, TranslationUnit

from cudnngen.ir import Location
from cudnngen.parse import libclang
from cudnngen.parse.comments import Comments
from cudnngen.parse.header import Header
from cudnngen.profiles import library_of


@dataclass(eq=False)
class File:
    unit: TranslationUnit
    path: Path
    bound: bool = False

    @cached_property
    def name(self) -> str:
        return self.path.name

    @cached_property
    def comments(self) -> Comments:
        source = self.path.read_bytes()
        spans = libclang.comment_spans(self.unit, str(self.path), len(source))
        return Comments(source, spans)


class Files:
    def __init__(
        self, unit: TranslationUnit, top: list[Cursor], header: Header
    ) -> None:
        self.unit = unit
        self.header = header
        self.by_handle: dict[int, File] = {}
        self.by_path: dict[Path, File] = {}
        self.includes: dict[File, list[tuple[File, bool]]] = defaultdict(list)
        for directive in libclang.of_kind(top, CursorKind.INCLUSION_DIRECTIVE):
            self.add_include(directive)
        self.bound: list[File] = []
        self.visit(self.at(header.path.absolute()), True, set())

    def at(self, path: Path) -> File:
        return self.by_path.setdefault(path.resolve(), File(self.unit, path))

    def with_handle(self, handle: int) -> File:
        if handle not in self.by_handle:
            self.by_handle[handle] = self.at(Path(libclang.file_name(handle)))
        return self.by_handle[handle]

    def place(self, cursor: Cursor) -> tuple[File | None, Location | None]:
        handle, line, _ = libclang.position(libclang.get_location(cursor))
        if not handle:
            return None, None
        file = self.with_handle(handle)
        return file, Location(file.name, line)

    def file_of(self, cursor: Cursor) -> File | None:
        handle, _, _ = libclang.position(libclang.get_location(cursor))
        return self.with_handle(handle) if handle else None

    def is_bound(self, cursor: Cursor) -> bool:
        file = self.file_of(cursor)
        return file is not None and file.bound

    def add_include(self, directive: Cursor) -> None:
        if parent := self.file_of(directive):
            quoted = all(token.spelling != "<" for token in directive.get_tokens())
            child = self.with_handle(libclang.included_file(directive))
            self.includes[parent].append((child, quoted))

    def visit(self, file: File, bound: bool, seen: set[tuple[File, bool]]) -> None:
        if (file, bound) in seen:
            return
        seen.add((file, bound))
        for child, quoted in self.includes[file]:
            self.visit(child, self.binds(child.path, bound and quoted), seen)
        if bound:
            file.bound = True
            self.bound.append(file)

    def binds(self, path: Path, quoted_by_bound_file: bool) -> bool:
        if globs := self.header.bind or self.header.profile.bind:
            return any(path.match(glob) for glob in globs)
        # A copy of a known library's header is not bound, even beside the user's own.
        if library_of(path.name):
            return False
        return quoted_by_bound_file and path.parent.resolve() in self.own_folders

    @cached_property
    def own_folders(self) -> set[Path]:
        return {self.header.path.parent.resolve(), self.header.path.resolve().parent}
