"""The sentences and the grouping that the formats for people share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cudnngen.diff.change_report import Report
from cudnngen.diff.changes import Change, Scan, Use
from cudnngen.diff.effects import LANGUAGES, SEVERITIES, Effect, Severity

LANGUAGE_NAMES = {"c": "C/C++", "rust": "Rust", "java": "Java", "python": "Python"}
NOUNS = {"other": "unbound declaration"}
STATUSES = ("breaking", "warning", "guarded")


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


def sections(report: Report, everything: bool) -> dict[Severity, list[Group]]:
    """The changes to list. After a scan there are none, unless `everything` is set."""
    grouped: dict[Severity, dict[object, list[Change]]] = {}
    for each in report.changes:
        if everything or not (report.scan or is_folded(each)):
            section = grouped.setdefault(each.severity, {})
            section.setdefault((each.rank, each.effect), []).append(each)
    return {key: list(map(Group, value.values())) for key, value in grouped.items()}


def use_sections(scan: Scan | None) -> dict[str, list[Use]]:
    uses = scan.uses if scan else ()
    sections = {key: [u for u in uses if u.status == key] for key in STATUSES}
    return {key: listed for key, listed in sections.items() if listed}


def is_folded(change: Change) -> bool:
    return change.kind == "added" and change.severity == "compatible"


def folded(report: Report, everything: bool, option: str = "--all") -> str:
    """A sentence about the changes that are not listed."""
    if everything or not report.changes:
        return ""
    if report.scan:
        return f"{option} lists the changes too."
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
    return f"{count} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """Escapes control characters, which a file name or a header's note may hold."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
