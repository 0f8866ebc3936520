"""The files that clang read: which of them are bound, and where things are in them."""

import re
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import NamedTuple

from clang.cindex import Cursor, CursorKind, TranslationUnit

from cudnngen.ir import Location
from cudnngen.parse import libclang
from cudnngen.parse.comments import Comments
from cudnngen.parse.header import Header
from cudnngen.parse.ownership import Include, Owner, Ownership

TYPEDEF = CursorKind.TYPEDEF_DECL
TAGGED = (CursorKind.STRUCT_DECL, CursorKind.UNION_DECL, CursorKind.ENUM_DECL)
LONE_CR = re.compile(rb"\r(?!\n)")  # Ends a line, as in C.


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
        source = LONE_CR.sub(b"\n", self.path.read_bytes())
        spans = libclang.comment_spans(self.unit, str(self.path), len(source))
        return Comments(source, spans)


class Doubt(NamedTuple):
    """About a file that is not bound, but may be the library's."""

    owner: Owner
    entry: Include  # The directive in a bound file that leads to it.


class Files:
    def __init__(
        self,
        unit: TranslationUnit,
        top: list[Cursor],
        header: Header,
        *,
        is_cpp: bool = False,
    ) -> None:
        self.unit = unit
        self.header = header
        self.by_handle: dict[int, File] = {}
        self.by_path: dict[Path, File] = {}
        self.includes: dict[File, list[tuple[File, Include]]] = defaultdict(list)
        self.read_first: set[File] = set()  # By clang's -include.
        for directive in libclang.of_kind(top, CursorKind.INCLUSION_DIRECTIVE):
            self.add_include(directive)
        self.doubts: dict[File, Doubt] = {}
        main = self.at(header.path.absolute())
        reached = self.reached(main)
        if globs := header.bind or header.profile.bind:
            for file in reached:
                file.bound = file is main or any(map(file.path.match, globs))
        else:
            self.bind_neighbours(main)
            if not is_cpp:  # A C++ header reaches far more than can be lowered.
                self.bind_the_rest(main, self.with_imported_types(top))
        self.bound = [file for file in reached if file.bound]

    @cached_property
    def ownership(self) -> Ownership:
        return Ownership(self.header)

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
        handle = libclang.included_file(directive)
        if (parent := self.file_of(directive)) is None:
            self.read_first.add(self.with_handle(handle))
        else:
            include = Include(
                Path(libclang.file_name(handle)).absolute(),
                PurePath(directive.spelling),
                quoted=all(token.spelling != "<" for token in directive.get_tokens()),
                is_system=libclang.is_system_file(self.unit, handle),
            )
            self.includes[parent].append((self.with_handle(handle), include))

    def reached(
        self, start: File, follows: Callable[[Include], bool] = lambda _: True
    ) -> list[File]:
        """The files that `start` leads to, each after those that it includes."""
        seen, found = {start}, []

        def visit(file: File) -> None:
            for child, include in self.includes[file]:
                if child not in seen and follows(include):
                    seen.add(child)
                    visit(child)
            found.append(file)

        visit(start)
        return found

    def with_imported_types(self, top: list[Cursor]) -> set[File | None]:
        """The files that define a type which the bindings of --uses have too."""
        if not (names := self.header.imported):
            return set()
        types = [
            *(c for c in libclang.of_kind(top, TYPEDEF) if c == c.canonical),
            *(c for c in libclang.of_kind(top, *TAGGED) if c.is_definition()),
        ]
        return {self.file_of(each) for each in types if each.spelling in names}

    def bind_neighbours(self, main: File) -> None:
        for file in self.reached(main, self.ownership.is_quoted_neighbour):
            file.bound = True

    def bind_the_rest(self, main: File, suspects: set[File | None]) -> None:
        """Follow the includes of the bound files, and of those that are in doubt."""
        first = self.read_first - {main}
        unwanted = {each for file in first for each in self.reached(file)}
        pending = deque(file for file in self.reached(main) if file.bound)
        while pending:
            file = pending.popleft()
            for child, include in self.includes[file]:
                if child.bound or child in unwanted:
                    continue
                owner = self.ownership.owner(include, file.path if file.bound else None)
                if owner is Owner.LIBRARY and child in suspects:
                    owner = Owner.UNCLEAR
                if owner is Owner.LIBRARY:
                    child.bound = True
                    self.doubts.pop(child, None)
                    pending.append(child)
                elif owner is not Owner.OTHER and child not in self.doubts:
                    entry = self.doubts[file].entry if file in self.doubts else include
                    self.doubts[child] = Doubt(owner, entry)
                    pending.append(child)
