"""The sentences and the grouping that the formats for people share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from cudnngen.diff.change_report import Report
from cudnngen.diff.changes import STATUSES, Change, Scan, Use
from cudnngen.diff.effects import LANGUAGES, SEVERITIES, Effect, Severity

LANGUAGE_NAMES = {"c": "C/C++", "rust": "Rust", "java": "Java", "python": "Python"}
NOUNS = {"other": "unbound declaration"}
PLURALS = {"library": "libraries"}


class Group(NamedTuple):
    """Changes of one kind, to one sort of thing, with one effect."""

    changes: Sequence[Change]

    @property
    def title(self) -> str:
        first = self.changes[0]
        return f"{entities(len(self.changes), first.entity)} {first.kind}"

    @property
    def consequence(self) -> str:
        broken = what_breaks(self.changes[0].effect)
        return broken and f"breaks {broken}"

    @property
    def explained(self) -> list[Change]:
        return [each for each in self.changes if each.remarks]

    @property
    def bare(self) -> list[Change]:
        return [each for each in self.changes if not each.remarks]


class Row(NamedTuple):
    """Uses of which the same is said."""

    uses: Sequence[Use]

    @property
    def first(self) -> Use:
        return self.uses[0]

    @property
    def message(self) -> str:
        if len(self.uses) == 1:
            return self.first.message
        files = counted(len({each.file for each in self.uses}), "file")
        return f"{self.first.message} ({len(self.uses)} uses in {files})"


def sections(report: Report, everything: bool) -> dict[Severity, list[Group]]:
    """The changes to list. After a scan there are none, unless `everything` is set."""
    grouped: dict[Severity, dict[object, list[Change]]] = {}
    for each in report.changes:
        if everything or not (report.scan or is_folded(each)):
            section = grouped.setdefault(each.severity, {})
            section.setdefault((each.rank, each.effect), []).append(each)
    return {key: list(map(Group, value.values())) for key, value in grouped.items()}


def use_sections(scan: Scan | None, everything: bool) -> dict[str, list[Row]]:
    """What breaks comes first, line by line. The rest is folded by name."""
    rows: dict[object, list[Use]] = {}
    for use in sorted(scan.uses if scan else (), key=lambda each: each.rank):
        stands_alone = everything or use.status == "breaking"
        key = len(rows) if stands_alone else (use.status, use.name, use.message)
        rows.setdefault(key, []).append(use)
    sections: dict[str, list[Row]] = {}
    for uses in sorted(rows.values(), key=lambda each: (each[0].rank, -len(each))):
        sections.setdefault(uses[0].status, []).append(Row(uses))
    return sections


def unread(scan: Scan | None, everything: bool) -> str:
    """A sentence about the files that might hold uses, and were not read."""
    if not (scan and scan.unread):
        return ""
    kinds = Counter(
        PurePath(each).suffix or PurePath(each).name for each in scan.unread
    )
    counts = (f"{count} {kind}" for kind, count in kinds.most_common())
    is_one = len(scan.unread) == 1
    files = (
        f"{counted(len(scan.unread), 'file')} that mention{'s' * is_one} the library"
    )
    which = ", ".join(scan.unread if everything else counts)
    return (
        f"{files} {'is' if is_one else 'are'} in a language that is not read: {which}"
    )


def is_folded(change: Change) -> bool:
    return change.kind == "added" and change.severity == "compatible"


def folded(report: Report, everything: bool, option: str = "--all") -> str:
    """A sentence about the changes that are not listed."""
    if everything or not report.changes:
        return ""
    if report.scan:
        rows = use_sections(report.scan, everything).values()
        is_short = sum(map(len, rows)) < len(report.scan.uses)
        return f"{option} lists {'every use, and ' * is_short}the changes too."
    added = Counter(each.entity for each in report.changes if is_folded(each))
    counts = listing(entities(count, entity) for entity, count in added.items())
    return counts and f"Added: {counts}. {option} lists them."


def summary(report: Report) -> str:
    if not report.changes:
        return "no changes"
    counts = Counter(each.severity for each in report.changes)
    breaking, warning, harmless = (counts[each] for each in SEVERITIES)
    return f"{breaking} breaking, {counted(warning, 'warning')}, {harmless} compatible"


def scan_summary(scan: Scan) -> str:
    counts = Counter(each.status for each in scan.uses)
    breaking, warning, guarded = (counts[each] for each in STATUSES)
    found = f"{counted(breaking, 'breaking use')}, {counted(warning, 'warning')}"
    found += f", {guarded} guarded"
    outcome = found if scan.uses else "nothing that they use is affected"
    return f"{counted(scan.files, 'file')} scanned: {outcome}"


def what_breaks(effect: Effect) -> str:
    if not effect.breaks:
        return ""
    if effect.source in ((), LANGUAGES):
        broken = ["source"] * bool(effect.source) + ["built binaries"] * effect.binary
        return f"{listing(broken)} in {languages(LANGUAGES)}"
    also = ", and built binaries in every language" * effect.binary
    return f"source in {languages(effect.source)}{also}"


def languages(keys: Iterable[str]) -> str:
    return listing(LANGUAGE_NAMES[each] for each in keys)


def listing(items: Iterable[str]) -> str:
    *others, last = list(items) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def entities(count: int, entity: str) -> str:
    return counted(count, NOUNS.get(entity, entity))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun if count == 1 else PLURALS.get(noun, f'{noun}s')}"


def printable(text: str) -> str:
    """Escapes control characters, which a file name or a header's note may hold."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
