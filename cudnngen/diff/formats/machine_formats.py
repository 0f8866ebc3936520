"""JSON, and the annotations of GitHub Actions. docs/diff.md describes both."""

import json
from collections.abc import Iterator

from cudnngen.diff.change_report import Report
from cudnngen.diff.changes import Change, Detail, Use
from cudnngen.diff.effects import Effect
from cudnngen.diff.formats import wording

FORMAT = 1
LEVELS = {"breaking": "error", "warning": "warning"}
IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
IN_PROPERTY = IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_json(report: Report, everything: bool) -> str:
    data = {
        "format": FORMAT,
        "old": report.old,
        "new": report.new,
        "changes": [change_data(c) for c in report.changes if not c.is_of_file],
        "files": [change_data(c) for c in report.changes if c.is_of_file],
        "uncompared": [picked(each, "name", "reason") for each in report.uncompared],
    }
    if report.scan:
        data["uses"] = list(map(use_data, report.scan.uses))
        data["unread"] = report.scan.unread
    return json.dumps(data, indent=2) + "\n"


def change_data(change: Change) -> dict[str, object]:
    return {
        **picked(change, "name", "entity", "kind"),
        **effect_data(change.effect),
        **picked(change, "parent", "replacement", "note", "message"),
        "details": [detail_data(each) for each in change.details if each.text],
    }


def detail_data(detail: Detail) -> dict[str, object]:
    return picked(detail, "text", "old", "new") | effect_data(detail.effect)


def effect_data(effect: Effect) -> dict[str, object]:
    return picked(effect, "severity", "breaks", "languages")


def use_data(use: Use) -> dict[str, object]:
    place = picked(use, "name", "file", "line", "column", "language", "syntax")
    return place | picked(use, "severity", "guarded", "replacement", "note", "message")


def picked(source: object, *keys: str) -> dict[str, object]:
    return {key: getattr(source, key) for key in keys}


def as_github(report: Report, everything: bool) -> str:
    return "".join(f"{line}\n" for line in annotations(report, everything))


def annotations(report: Report, everything: bool) -> Iterator[str]:
    title = f"{report.old} to {report.new}"
    # GitHub shows only the first few of each level, so the summary goes first.
    summary = wording.scan_summary(report.scan) if report.scan else None
    yield annotation("notice", summary or wording.summary(report), title=title)
    if unread := wording.unread(report.scan, everything):
        yield annotation("notice", unread, title=title)
    for status, rows in wording.use_sections(report.scan, everything).items():
        for row in rows:
            use = row.first
            message = f"guarded: {row.message}" if use.guarded else row.message
            place = {"file": use.file, "line": use.line, "col": use.column}
            yield annotation(status, message, **place, title=title)
    for severity, groups in wording.sections(report, everything).items():
        for change in (each for group in groups for each in group.changes):
            yield annotation(severity, change.message, title=title)


def annotation(status: str, message: str, **properties: object) -> str:
    listed = ",".join(f"{k}={escape(v, IN_PROPERTY)}" for k, v in properties.items())
    return f"::{LEVELS.get(status, 'notice')} {listed}::{escape(message, IN_MESSAGE)}"


def escape(value: object, codes: dict[int, str]) -> str:
    return wording.printable(str(value).translate(codes))
