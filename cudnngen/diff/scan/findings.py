"""A place in a file that a change touches, and whether it is compiled."""

import operator
from typing import NamedTuple

from cudnngen.diff.changes import Change, Use
from cudnngen.diff.effects import Severity
from cudnngen.diff.scan.conditions import Truth
from cudnngen.diff.scan.preprocessor import Preprocessor, Reading
from cudnngen.diff.scan.source_text import SourceText

IN_DOUBT = "it is under a condition on the version that cannot be evaluated"


class Finding(NamedTuple):
    offset: int
    name: str
    severity: Severity
    changes: tuple[Change, ...] = ()
    note: str | None = None
    is_guarded: bool = False


class Cursor:
    """Reads a file with each release, but only as far as it is asked about."""

    def __init__(
        self, source: SourceText, old: Preprocessor, new: Preprocessor
    ) -> None:
        self.source, self.preprocessors = source, (old, new)
        self.readings: dict[Preprocessor, Reading] = {}

    def old(self, offset: int) -> Reading:
        return self.at(self.preprocessors[0], offset)

    def new(self, offset: int) -> Reading:
        return self.at(self.preprocessors[1], offset)

    def at(self, preprocessor: Preprocessor, offset: int) -> Reading:
        reading = self.readings.get(preprocessor)
        if reading is None or reading.offset > offset:
            reading = self.readings[preprocessor] = Reading(preprocessor, self.source)
        return reading.advance(offset)

    def may_test_release(self) -> bool:
        """A quick look at the text, which spares most files a reading."""
        text, new = self.source.text, self.preprocessors[1]
        if new.upgrade.is_named_in(text):
            return True
        return any(each in text for each in (*new.upgrade.guards, *new.version_helpers))

    def is_newly_compiled(self, offset: int) -> bool:
        """Whether some build compiles this with the new release, but not the old."""
        now = self.new(offset)
        if now.reach < Truth.IN_SOME_BUILDS or not now.open:
            return False
        return any(map(operator.gt, now.needs, self.old(offset).needs))

    def use(self, finding: Finding) -> Use | None:
        """The finding, as the conditions around it leave it."""
        reading = self.new(finding.offset)
        if reading.is_commented_out:
            return None
        severity, note = finding.severity, finding.note
        is_guarded = finding.is_guarded or reading.reach is Truth.NO
        if reading.reach is Truth.IN_DOUBT and severity == "breaking":
            severity, note = "warning", "; ".join(filter(None, [note, IN_DOUBT]))
        line, column = self.source.place(finding.offset)
        return Use(
            name=finding.name,
            file=self.source.path.as_posix(),
            line=line,
            column=column,
            language=self.source.syntax.language,
            syntax=self.source.syntax.name,
            severity=severity,
            guarded=is_guarded,
            changes=finding.changes,
            note=note,
        )
