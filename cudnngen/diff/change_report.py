"""Everything that a diff found, arranged for its readers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cudnngen.diff.changes import Change, Scan
from cudnngen.diff.comparison import compare
from cudnngen.diff.effects import SEVERITIES, Severity
from cudnngen.diff.file_changes import file_changes
from cudnngen.diff.sides import Side
from cudnngen.ir import Api, Skipped


@dataclass(frozen=True)
class Report:
    old: str
    new: str
    changes: Sequence[Change]
    uncompared: Sequence[Skipped] = ()  # Skipped by the parser on both sides.
    scan: Scan | None = None

    def has_finding(self, at_least: Severity) -> bool:
        """After a scan, only the unguarded uses count."""
        found: Iterable[Severity] = (each.severity for each in self.changes)
        if self.scan:
            found = (each.severity for each in self.scan.uses if not each.guarded)
        return any(SEVERITIES.index(s) <= SEVERITIES.index(at_least) for s in found)


def without_shim(api: Api) -> Api:
    """Drops a shim's own declarations, which a side without a shim has not lost."""
    if api.language != "c++":
        return api
    own = (t for t in api.types if not t.location or t.location.file in api.files)
    return api.excluding(api.by_name.keys() - {each.name for each in own})


def report_on(
    old: Side, new: Side, scan: Sequence[Path] = (), exclude: Sequence[str] = ()
) -> Report:
    before, after = old.loaded.api, new.loaded.api
    if not (before.functions and after.functions):
        before, after = without_shim(before), without_shim(after)
    profile = (new if new.loaded.profile.path else old).loaded.profile
    files = file_changes(before, after, profile, new.header_files)
    changes = sorted([*compare(before, after, profile), *files], key=lambda c: c.rank)
    skipped = {each.name for each in before.skipped}
    uncompared = [each for each in after.skipped if each.name in skipped]
    report = Report(old.label, new.label, changes, uncompared)
    if not scan:
        return report
    # Imported here because a plain diff needs none of it.
    from cudnngen.diff.scan.scanner import Scanner
    from cudnngen.diff.scan.source_files import source_files
    from cudnngen.diff.scan.upgrade import Upgrade

    headers = [*old.header_files, *new.header_files]
    sources = source_files(scan, exclude, headers)
    scanner = Scanner(
        Upgrade(before, after, profile, changes), changes, sources, headers
    )
    return replace(report, scan=scanner.scan())
