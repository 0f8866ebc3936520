"""Markdown for a pull request, and one self-contained HTML page."""

import html
import re

from cudnngen.diff.change_report import Report
from cudnngen.diff.changes import ENTITIES, KINDS
from cudnngen.diff.effects import SEVERITIES
from cudnngen.diff.formats import wording
from cudnngen.templating import Templates

# Markdown ignores an underscore within a word, so names need no escapes.
MARKDOWN_SIGN = re.compile(r"[\\`*\[\]<>|~&#$@!]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


def as_markdown(report: Report, everything: bool) -> str:
    templates = Templates("diff", text=markdown_text, code=markdown_code)
    return templates.render(
        "report.md", report=report, everything=everything, wording=wording
    )


def as_html(report: Report, everything: bool) -> str:
    templates = Templates("diff", text=html_text)
    changes = report.changes
    present = {
        "severity": [s for s in SEVERITIES if any(c.severity == s for c in changes)],
        "kind": [k for k in KINDS if any(c.kind == k for c in changes)],
        "entity": [e for e in ENTITIES if any(c.entity == e for c in changes)],
    }
    return templates.render(
        "report.html",
        report=report,
        wording=wording,
        present=present,
        style=templates.verbatim("report.css"),
        script=templates.verbatim("report.js"),
    )


def markdown_text(text: str) -> str:
    return MARKDOWN_SIGN.sub(r"\\\g<0>", wording.printable(text))


def markdown_code(name: str) -> str:
    """The name of an unbound declaration is not always an identifier."""
    return f"`{name}`" if re.fullmatch(r"[\w.+-]+", name) else markdown_text(name)


def html_text(text: str) -> str:
    return html.escape(wording.printable(text))
