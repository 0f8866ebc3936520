"""Tests for a status that the new release divides into sub-codes."""

import re

from cudnngen import ir
from cudnngen.diff.scan.findings import Finding
from cudnngen.diff.scan.source_text import SourceText
from cudnngen.diff.scan.syntaxes import C
from cudnngen.diff.scan.upgrade import Upgrade

COMPARED_BEFORE = re.compile(r"(?:[=!]=|\bis(?: not)?|\bcase)[\s(]*(?:\w+(?:::|\.))*\Z")
COMPARED_AFTER = re.compile(r"(?:\.\w+)?[\s)]*(?:[=!]=|=>|\|(?!\|))")
MEMBERSHIP = ("in", "matches", "EXPECT_EQ", "ASSERT_EQ", "assert_eq", "assertEqual")


class StatusCategories:
    """cuDNN 9 may return NOT_SUPPORTED_SHAPE where 8 returned NOT_SUPPORTED."""

    def __init__(self, upgrade: Upgrade) -> None:
        self.upgrade, self.macro = upgrade, upgrade.profile.diff.status_category
        self.divided: set[str] = set()
        if self.macro in upgrade.new.api.names:
            old, new = (
                statuses(e.api, upgrade.profile.status_type)
                for e in (upgrade.old, upgrade.new)
            )
            self.divided = categories(new) & old - categories(old)

    def note(self, source: SourceText, finding: Finding) -> str | None:
        """The advice for a use of a status, if it is a test for equality."""
        if finding.name not in self.divided or not self.macro:
            return None
        if (test := comparison(source, finding)) is None or self.macro in test:
            return None
        return f"it now has sub-codes, which this misses: compare {self.macro}(status)"


def statuses(api: ir.Api, type_name: str | None) -> set[str]:
    is_declared = type_name and type_name in api.by_name
    found = api.definition(ir.Named(type_name or "")) if is_declared else None
    return (
        {each.name for each in found.enumerators}
        if isinstance(found, ir.Enum)
        else set()
    )


def categories(names: set[str]) -> set[str]:
    return {
        name for name in names if any(each.startswith(f"{name}_") for each in names)
    }


def comparison(source: SourceText, finding: Finding) -> str | None:
    """The code that holds what a status is compared with, if it is."""
    start, end = finding.offset, finding.offset + len(finding.name)
    before, after = source.before(start), source.after(end)
    operator = COMPARED_BEFORE.search(before[-100:])
    is_arm = bool(operator and operator[0].startswith("case")) or (
        source.syntax is not C and after.startswith(("=>", "| "))
    )
    if is_arm:
        head = max(source.code.rfind(each, 0, start) for each in ("switch", "match"))
        return source.code[head:start].partition("{")[0] if head >= 0 else ""
    if operator:
        return re.split(r"[;{}]|&&|\|\||\b(?:and|or)\b", before)[-1]
    if COMPARED_AFTER.match(after):
        return re.split(r"[;{}]|&&|\|\||\b(?:and|or)\b", after)[0]
    opening = source.opening_around(start)
    if opening is not None and source.before(opening).rstrip("!").endswith(MEMBERSHIP):
        return source.code[
            source.line_around(opening).start : source.past_closing(opening)
        ]
    return None
