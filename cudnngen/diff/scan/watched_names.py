"""The names that a scan looks for, and when a mention of one counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cudnngen import ir
from cudnngen.diff.changes import Change
from cudnngen.diff.scan.mentions import Mention
from cudnngen.diff.type_pairing import is_tag
from cudnngen.ir.c_syntax import original_spelling

# A string that is given to one of these names a symbol.
LOOKUPS = {"dlsym", "dlvsym", "GetProcAddress", "getattr", "get"}


@dataclass(frozen=True)
class Watch:
    change: Change
    # A common word, such as a field `time`, counts only in a file with one of these.
    context: Sequence[bytes]

    def applies_to(self, content: bytes) -> bool:
        return not self.context or any(each in content for each in self.context)

    def met_by(self, mention: Mention) -> Change | None:
        """The change, with only the details that affect this mention."""
        if self.change.entity == "field" and not mention.is_member:
            return None
        if mention.is_quoted and mention.argument_of not in LOOKUPS:
            return None
        details = tuple(
            each
            for each in self.change.details
            if each.effect.severity != "compatible"
            and (each.keyword is None or each.keyword in mention.keywords)
        )
        return replace(self.change, details=details) if details else None


def watches_by_name(old: ir.Api, changes: Iterable[Change]) -> dict[str, list[Watch]]:
    watches: dict[str, list[Watch]] = {}
    for change in filter(concerns_code, changes):
        watch = Watch(change, [each.encode() for each in context(old, change)])
        watches.setdefault(change.name, []).append(watch)
    return watches


def concerns_code(change: Change) -> bool:
    is_quiet = change.severity == "compatible" or change.kind == "added"
    return not is_quiet and change.entity != "library" and change.name.isidentifier()


def context(api: ir.Api, change: Change) -> set[str]:
    if change.entity == "field" and change.parent:
        return names_leading_to(api, change.parent.partition(".")[0])
    tag = api.by_name.get(change.name)
    if is_tag(tag) and api.name.lower() not in change.name.lower():
        related = names_leading_to(api, change.name) - {change.name}
        return {original_spelling(api, change.name), *related}
    return set()


def names_leading_to(api: ir.Api, type_name: str) -> set[str]:
    """A type's names, and those of the types and functions that refer to it."""
    definition = api.definition(ir.Named(type_name))
    names = {type_name, definition.name if definition else type_name}
    for each in api.declarations:
        if names.intersection(ir.needs(each)):
            names.add(each.name)
    return names
