"""What to use in place of something that is removed or deprecated."""

import re
from collections.abc import Iterator, Mapping

from cudnngen import ir
from cudnngen.diff.rules import Advice, Rules
from cudnngen.diff.value_changes import Member

REVISED = re.compile(r"(.+?)(?:_v(\d+))?")
WORD = re.compile(r"\w+")
# Plain words are names too, so "use add, not the old run" must not suggest "run".
POINTED_TO = re.compile(r"\b(?:use|by|with|to|of|see|prefer|call) \W?(\w+)", re.I)


class Adviser:
    def __init__(self, rules: Rules, available: Mapping[str, ir.Item]) -> None:
        self.table = rules.replacements
        self.available = available
        self.revisions: dict[str, dict[int, str]] = {}
        for name in available:
            stem, revision = split_revision(name)
            self.revisions.setdefault(stem, {})[revision] = name

    def advise(self, item: ir.Item, passed: tuple[str, ...] = ()) -> Advice:
        """A replacement that is itself deprecated gives way to its own."""
        passed = (*passed, item.name)
        usable = (
            name
            for name in self.candidates(item)
            if name in self.available and name not in passed
        )
        replacement = next(usable, None)
        listed = self.table.get(item.name, Advice())
        note = listed.note if listed.replacement == replacement else None
        if replacement and self.available[replacement].deprecated is not None:
            later = self.advise(self.available[replacement], passed)
            replacement = later.replacement or replacement
            note = note or later.note
        return Advice(replacement, note or item.deprecated or None)

    def candidates(self, item: ir.Item) -> Iterator[str]:
        """Names that may replace it, the best first."""
        note = item.deprecated or ""
        yield from POINTED_TO.findall(note)
        if WORD.fullmatch(bare := note.removesuffix("()")):
            yield bare
        if listed := self.table.get(item.name, Advice()).replacement:
            yield listed
        stem, own = split_revision(item.name)
        revisions = sorted(self.revisions.get(stem, {}).items(), reverse=True)
        yield from (name for revision, name in revisions if revision > own)
        if isinstance(item, Member):
            for each in item.enum.enumerators:
                if each.value == item.value and each.deprecated is None:
                    yield each.name


def split_revision(name: str) -> tuple[str, int]:
    """`run_v8` is revision 8 of `run`."""
    parts = REVISED.fullmatch(name)
    assert parts
    return parts[1], int(parts[2] or 0)
