"""JSON, and the annotations of GitHub Actions. docs/diff.md describes both."""

import json
from collections.abc import Iterator

from cudnngen.diff.change_report import Report
from cudnngen.diff.changes import Change, Detail, Effect
from cudnngen.diff.formats import wording
from cudnngen.diff.uses import Use

FORMAT = 1
LEVELS = {"breaking": "error", "warning": "warning"}
IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
IN_PROPERTY = IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_json(report: Report, everything: bool) -> str:
    data = {
        "format": FORMAT,
        "old": report.old,
        "new": report.new,
        "changes": list(map(change_data, report.changes)),
        "uncompared": [{"name": s.name, "reason": s.reason} for s in report.uncompared],
    }
    if report.scan:
        data["uses"] = list(map(use_data, report.scan.uses))
    return json.dumps(data, indent=2) + "\n"


def change_data(change: Change) -> dict[str, object]:
    return {
        "name": change.name,
        "entity": change.entity,
        "kind": change.kind,
        **effect_data(change.effect),
        "parent": change.parent,
        "replacement": change.replacement,
        "note": change.note,
        "message": change.message,
        "details": [detail_data(each) for each in change.details if each.text],
    }


def detail_data(detail: Detail) -> dict[str, object]:
    said = {"text": detail.text, "old": detail.old, "new": detail.new}
    return {**said, **effect_data(detail.effect)}


def effect_data(effect: Effect) -> dict[str, object]:
    return {
        "severity": effect.severity,
        "breaks": effect.breaks,
        "languages": effect.languages,
    }


def use_data(use: Use) -> dict[str, object]:
    keys = "name file line column language severity guarded replacement message"
    return {key: getattr(use, key) for key in keys.split()}


def as_github(report: Report, everything: bool) -> str:
    return "".join(f"{line}\n" for line in annotations(report, everything))


def annotations(report: Report, everything: bool) -> Iterator[str]:
    title = f"{report.old} to {report.new}"
    # GitHub shows only the first few of each level, so the summary leads.
    summary = wording.scan_summary(report.scan) if report.scan else None
    yield annotation("notice", summary or wording.summary(report), title=title)
    for status, uses in wording.use_sections(report.scan).items():
        for use in uses:
            message = f"guarded: {use.message}" if use.guarded else use.message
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
