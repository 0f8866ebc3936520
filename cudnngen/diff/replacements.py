"""What to use in place of something that is removed or deprecated."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cudnngen import ir
from cudnngen.diff.value_changes import Member
from cudnngen.profiles import Profile, matches

REVISED = re.compile(r"(.+)_v(\d+)")
WORD = re.compile(r"\w+")
# A plain word can be a name: "use add, not the old run" must suggest only "add".
POINTED_TO = re.compile(r"\b(?:use|by|with|to|of|see|prefer|call) \W?(\w+)", re.I)


class Advice(NamedTuple):
    replacement: str | None = None
    note: str | None = None


class Adviser:
    def __init__(self, profile: Profile, available: Mapping[str, ir.Item]) -> None:
        profile.require("diff")
        self.table = {
            name: Advice(entry.use, entry.note)
            for entry in profile.diff.replacements
            for name in entry.names
        }
        self.families = profile.diff.families
        self.available = available
        self.revisions: dict[str, dict[int, str]] = {}
        for name in available:
            stem, revision = split_revision(name)
            self.revisions.setdefault(stem, {})[revision] = name

    def advise(self, item: ir.Item) -> Advice:
        advice = self.successor(item)
        is_deprecated = item.name in self.available and item.deprecated is not None
        if is_deprecated and not advice.replacement:
            return self.of_family(item.name) or advice
        return advice

    def of_family(self, name: str) -> Advice | None:
        """Where no one name replaces it, what replaces its whole family."""
        family = next((f for f in self.families if matches(name, f.names)), None)
        if family is None:
            return None
        replacement = family.use if family.use in self.available else None
        operations = " or ".join(f"Graph.{each}" for each in family.graph)
        notes = [operations and f"in the graph layer, {operations}", family.note]
        return Advice(replacement, "; ".join(filter(None, notes)) or None)

    def successor(self, item: ir.Item, passed: tuple[str, ...] = ()) -> Advice:
        """If the replacement is deprecated too, this gives that one's replacement."""
        passed = (*passed, item.name)
        unseen = (name for name in self.candidates(item) if name not in passed)
        replacement = next((name for name in unseen if name in self.available), None)
        listed = self.table.get(item.name, Advice())
        note = listed.note if listed.replacement == replacement else None
        if replacement and self.available[replacement].deprecated is not None:
            later = self.successor(self.available[replacement], passed)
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
    return (parts[1], int(parts[2])) if parts else (name, 0)
