"""The scanned files as a whole, in which an `#include` can be followed."""

import os
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from cudnngen.diff.scan.source_text import SourceText
from cudnngen.diff.scan.syntaxes import TEMPLATES, C, syntax_of


class Project:
    def __init__(
        self, files: Sequence[Path], library_headers: Collection[Path]
    ) -> None:
        self.c_files = [absolute(each) for each in files if syntax_of(each) is C]
        self.library_headers = {absolute(each) for each in library_headers}
        self.sources: dict[Path, SourceText] = {}
        self.resolved: dict[tuple[str, Path], Path | None] = {}

    def source(self, header: Path) -> SourceText:
        if header not in self.sources:
            self.sources[header] = SourceText.read(header, C)
        return self.sources[header]

    @cached_property
    def by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for each in self.c_files:
            name = each.stem if each.suffix in TEMPLATES else each.name
            found.setdefault(name, []).append(each)
        return found

    def resolve(self, included: str, includer: Path) -> Path | None:
        """The file beside the includer, or else the only one whose path ends so."""
        key = included, includer.parent
        if key not in self.resolved:
            found = self.candidates(included, includer.parent)
            is_own = len(found) == 1 and found[0] not in self.library_headers
            self.resolved[key] = found[0] if is_own else None
        return self.resolved[key]

    def candidates(self, included: str, folder: Path) -> list[Path]:
        if os.path.isfile(beside := folder / included):
            return [absolute(beside)]
        wanted = PurePosixPath(included)
        folders = tuple(each for each in wanted.parent.parts if each != "..")
        named = self.by_name.get(wanted.name, ())
        return [
            e
            for e in named
            if not folders or e.parts[-len(folders) - 1 : -1] == folders
        ]

    def headers_naming(self, words: Collection[str]) -> list[Path]:
        headers = (each for each in self.c_files if ".h" in "".join(each.suffixes))
        wanted = re.compile("|".join(map(re.escape, words)).encode() or b"(?!)")
        return [each for each in headers if wanted.search(each.read_bytes())]


def absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
