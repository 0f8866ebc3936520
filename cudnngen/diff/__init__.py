"""What changes between two APIs, and where a user's code meets those changes."""

from cudnngen.diff.changes import Change, Detail, Effect
from cudnngen.diff.declarations import compare
from cudnngen.diff.report import Report, report_on
from cudnngen.diff.rules import Rules
from cudnngen.diff.sides import Side, load_release, load_side
from cudnngen.diff.uses import Use

__all__ = [
    "Change",
    "Detail",
    "Effect",
    "Report",
    "Rules",
    "Side",
    "Use",
    "compare",
    "load_release",
    "load_side",
    "report_on",
]
