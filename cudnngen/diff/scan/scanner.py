"""Where the user's code meets a change."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from cudnngen.diff.changes import Change, Scan, Use
from cudnngen.diff.scan.file_uses import FileUses
from cudnngen.diff.scan.findings import Cursor, Finding
from cudnngen.diff.scan.name_uses import NameUses
from cudnngen.diff.scan.preprocessor import Preprocessor
from cudnngen.diff.scan.project import Project
from cudnngen.diff.scan.rejections import rejections, stops
from cudnngen.diff.scan.source_files import is_generated, unread_text
from cudnngen.diff.scan.source_text import SourceText
from cudnngen.diff.scan.status_categories import StatusCategories
from cudnngen.diff.scan.syntaxes import C, syntax_of
from cudnngen.diff.scan.upgrade import Upgrade
from cudnngen.diff.scan.version_formula import VersionFormula
from cudnngen.errors import warn


class Scanner:
    def __init__(
        self,
        upgrade: Upgrade,
        changes: Sequence[Change],
        files: Sequence[Path],
        library_headers: Collection[Path],
    ) -> None:
        self.upgrade, self.files = upgrade, files
        project = Project(files, library_headers)
        self.old = Preprocessor(project, upgrade, upgrade.old)
        self.new = Preprocessor(project, upgrade, upgrade.new)
        self.name_uses = NameUses(upgrade, changes, project)
        self.file_uses = FileUses(upgrade, changes, project)
        self.formula = VersionFormula.of(upgrade)
        self.categories = StatusCategories(upgrade)

    def scan(self) -> Scan:
        uses: list[Use] = []
        read, unread = 0, []
        for path in self.files:
            if not (syntax := syntax_of(path)):
                unread += [path] * self.is_mentioned(unread_text(path))
                continue
            source = SourceText.read(path, syntax)
            if "\0" in source.text[:100]:
                warn(f"{path} is not scanned: it is UTF-16 or binary; save it as UTF-8")
                unread += [path] * self.is_mentioned(source.text.replace("\0", ""))
            else:
                read += 1
                uses += () if is_generated(source.text) else self.uses_in(source)
        return Scan(read, uses, [each.as_posix() for each in unread])

    def is_mentioned(self, text: str) -> bool:
        if self.upgrade.library:
            return self.upgrade.is_named_in(text)
        return not self.name_uses.watches.keys().isdisjoint(
            self.upgrade.word.findall(text)
        )

    def uses_in(self, source: SourceText) -> list[Use]:
        """One for each name on a line, which is the one that says most."""
        cursor = Cursor(source, self.old, self.new)
        uses: dict[tuple[int, str], Use] = {}
        findings = sorted(self.findings(cursor), key=lambda each: each.offset)
        for use in filter(None, map(cursor.use, findings)):
            first = uses.setdefault((use.line, use.name), use)
            uses[use.line, use.name] = min(first, use, key=lambda each: each.rank)
        return list(uses.values())

    def findings(self, cursor: Cursor) -> Iterator[Finding]:
        source = cursor.source
        yield from self.file_uses.find(source)
        yield from stops(cursor)
        if self.formula:
            yield from self.formula.find(source)
        if source.syntax.is_build:
            return
        # Most files hold none of the names, and so are never taken apart.
        words = set(self.upgrade.word.findall(source.text))
        for found in self.name_uses.find(cursor, words):
            yield found._replace(note=found.note or self.categories.note(source, found))
        if source.syntax is C:
            yield from rejections(self.upgrade, cursor, words)
