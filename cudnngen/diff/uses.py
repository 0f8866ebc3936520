"""What a scan finds."""

from collections.abc import Sequence
from dataclasses import dataclass

from cudnngen.diff.changes import Change, Language, Severity


@dataclass(frozen=True)
class Use:
    name: str
    file: str
    line: int
    column: int
    language: Language
    severity: Severity  # "breaking" if the line must be edited, not just rebuilt.
    guarded: bool
    changes: tuple[Change, ...]  # A name may be both changed and deprecated.

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def status(self) -> str:
        return "guarded" if self.guarded else self.severity

    @property
    def replacement(self) -> str | None:
        return next((c.replacement for c in self.changes if c.replacement), None)

    @property
    def message(self) -> str:
        return "; ".join(each.message for each in self.changes)


@dataclass(frozen=True)
class Scan:
    files: int
    uses: Sequence[Use]
