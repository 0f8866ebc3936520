"""Plain text. click drops the colour if the output is not a terminal."""

from collections.abc import Iterator

import click

from cudnngen.diff.change_report import Report
from cudnngen.diff.formats import wording
from cudnngen.diff.formats.wording import Group, printable
from cudnngen.targets.layout import wrap

WIDTH = 100
COLOURS = {
    "breaking": "red",
    "warning": "yellow",
    "compatible": "green",
    "guarded": "cyan",
}


def as_text(report: Report, everything: bool) -> str:
    return "".join(f"{line}\n" for line in lines(report, everything))


def lines(report: Report, everything: bool) -> Iterator[str]:
    title = printable(f"{report.old} to {report.new}")
    yield f"{click.style(title, bold=True)}: {wording.summary(report)}"
    if report.scan:
        yield wording.scan_summary(report.scan)
    if unread := wording.unread(report.scan, everything):
        yield printable(unread)
    for status, rows in wording.use_sections(report.scan, everything).items():
        yield ""
        for row in rows:
            place = click.style(f"{printable(row.first.place)}:", bold=True)
            yield f"{place} {tinted(f'{status}:', status)} {printable(row.message)}"
    for severity, groups in wording.sections(report, everything).items():
        for group in groups:
            yield ""
            yield from group_lines(severity, group)
    if rest := wording.folded(report, everything):
        yield ""
        yield rest


def group_lines(severity: str, group: Group) -> Iterator[str]:
    consequence = group.consequence and click.style(f" ({group.consequence})", dim=True)
    yield f"{tinted(f'{severity}:', severity)} {group.title}{consequence}"
    width = max((len(each.full_name) for each in group.explained), default=0)
    for change in group.explained:
        name = change.full_name
        for remark in change.remarks:
            yield f"  {name:{width}}  {printable(remark)}"
            name = ""
    if names := printable(", ".join(each.full_name for each in group.bare)):
        yield from (f"  {line}" for line in wrap(names, WIDTH))


def tinted(text: str, status: str) -> str:
    return click.style(text, fg=COLOURS[status], bold=True)
