"""Two APIs, compared name by name."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import TypeAlias

from msgspec.structs import asdict

from cudnngen import ir
from cudnngen.diff import effects
from cudnngen.diff.changes import Change, Detail, Entity, Kind, became, changed
from cudnngen.diff.declaration_changes import (
    definition_changes,
    function_details,
    initializer_details,
    macro_details,
    variable_details,
)
from cudnngen.diff.older_snapshots import declared_in_storage, was_beyond_reach
from cudnngen.diff.replacements import Adviser
from cudnngen.diff.type_changes import Types
from cudnngen.diff.type_pairing import is_made_up, is_tag
from cudnngen.diff.value_changes import Member, Value, value_details
from cudnngen.diff.version_macros import version_macros
from cudnngen.profiles import Profile

Item: TypeAlias = ir.Declaration | Member


def compare(old: ir.Api, new: ir.Api, profile: Profile) -> list[Change]:
    """Every change, the worst first. Comments and positions are not compared."""
    return sorted(Comparison(old, new, profile), key=lambda change: change.rank)


class Comparison:
    def __init__(self, old: ir.Api, new: ir.Api, profile: Profile) -> None:
        self.old, self.new = old, new
        self.before, self.after = items(old), items(new)
        self.unbound_before, self.unbound_after = unbound(old), unbound(new)
        self.types = Types(old, new)
        self.adviser = Adviser(profile, self.after)
        self.versions = version_macros(profile, old)

    def __iter__(self) -> Iterator[Change]:
        yield from library_changes(self.old, self.new)
        for name, item in self.before.items():
            if name in self.after:
                yield from self.on_both_sides(item, self.after[name])
            elif not self.is_unseen(self.old, item):
                yield self.removed(item)
        for name, item in self.after.items():
            if name not in self.before and not self.is_unseen(self.new, item):
                yield from self.added(item)
        for label, old, new in self.types:
            yield from definition_changes(self.types, label, old, new)
        yield from self.never_bound()

    def is_unseen(self, api: ir.Api, item: Item) -> bool:
        """Whether the other side's header may well have it, though its API does not."""
        is_old = api is self.old
        other = self.new if is_old else self.old
        reason = (self.unbound_after if is_old else self.unbound_before).get(item.name)
        if reason:
            return was_beyond_reach(api, item, reason)
        is_nested = isinstance(item, ir.TypeItem | Value)
        return is_foreign(item) or (is_nested and declared_in_storage(api, item, other))

    def on_both_sides(self, old: Item, new: Item) -> Iterator[Change]:
        details = list(self.details(old, new))
        if old.deprecated is not None and new.deprecated is None:
            details.append(Detail("is no longer deprecated", effects.HARMLESS))
        yield from changed(old.name, entity(self.old, old), details, parent(old))
        if old.deprecated is None and new.deprecated is not None:
            yield self.advised(new, about(self.new, new, "deprecated", effects.NOTABLE))

    def details(self, old: Item, new: Item) -> Iterator[Detail]:
        old, new = unaliased(self.old, old), unaliased(self.new, new)
        if isinstance(old, ir.Function) and isinstance(new, ir.Function):
            yield from function_details(self.types, old, new)
        elif isinstance(old, ir.Macro) and isinstance(new, ir.Macro):
            yield from macro_details(self.types, old, new)
        elif isinstance(old, ir.Variable) and isinstance(new, ir.Variable):
            yield from variable_details(self.types, old, new)
        elif isinstance(old, ir.Initializer) and isinstance(new, ir.Initializer):
            yield from initializer_details(self.types, old, new)
        elif isinstance(old, Value) and isinstance(new, Value):
            yield from value_details(self.types, old, new, old.name in self.versions)
        elif isinstance(old, ir.TypeItem) and isinstance(new, ir.TypeItem):
            named = ir.Named(old.name)
            yield from self.types.details("the type", named, named)
            if is_tag(new) and not is_tag(old):
                yield Detail(f"is now only {new.spelling}", effects.C_SOURCE)
        else:
            kinds = entity(self.old, old), entity(self.new, new)
            yield became("its kind", *kinds, effects.EVERYTHING)

    def removed(self, item: Item) -> Change:
        name, kind = item.name, entity(self.old, item)
        if reason := self.unbound_after.get(name):
            text = f"can no longer be bound: {reason}"
            return about(self.old, item, "changed", effects.BINDINGS_SOURCE, text)
        if is_tag(item) and self.types.is_paired(self.old, name):
            text = "the tag is gone; its type remains"
            return about(self.old, item, "changed", effects.SELDOM_NAMED, text)
        if name in self.versions:
            effect = effects.SELDOM_NAMED
        elif kind in (
            "function",
            "variable",
            "enumerator",
        ):  # Built programs use these.
            effect = effects.EVERYTHING
        else:
            effect = effects.SOURCE
        return self.advised(item, about(self.old, item, "removed", effect))

    def added(self, item: Item) -> Iterator[Change]:
        if item.name in self.unbound_before:
            detail = Detail("can now be bound", effects.HARMLESS)
            yield Change(item.name, entity(self.new, item), "changed", (detail,))
        elif not (is_tag(item) and self.types.is_paired(self.new, item.name)):
            yield about(self.new, item, "added", effects.HARMLESS)

    def advised(self, item: Item, change: Change) -> Change:
        replacement, note = self.adviser.advise(item)
        return replace(change, replacement=replacement, note=note)

    def never_bound(self) -> Iterator[Change]:
        """Of what is skipped, such as an inline function, only the name is known."""
        for name in self.unbound_before:
            if name not in self.unbound_after and name not in self.after:
                yield Change(name, "other", "removed", (Detail("", effects.C_SOURCE),))
        for name in self.unbound_after:
            if name not in self.unbound_before and name not in self.before:
                yield Change(name, "other", "added", (Detail("", effects.HARMLESS),))


def about(
    api: ir.Api, item: Item, kind: Kind, effect: effects.Effect, text: str = ""
) -> Change:
    details = (Detail(text, effect),)
    return Change(item.name, entity(api, item), kind, details, parent(item))


def items(api: ir.Api) -> dict[str, Item]:
    """Everything that code can name."""
    found: dict[str, Item] = {}
    for each in api.declarations:
        if not is_made_up(each):
            found[each.name] = each
        if isinstance(each, ir.Enum):
            for one in each.enumerators:
                found[one.name] = Member(**asdict(one), enum=each)
    return found


def unbound(api: ir.Api) -> dict[str, str]:
    """What the header declares and the IR leaves out, with the reason."""
    return {s.name: s.reason for s in api.skipped if s.name not in api.names}


def unaliased(api: ir.Api, item: Item) -> Item:
    return api.by_name[item.function] if isinstance(item, ir.Alias) else item


def is_foreign(item: Item) -> bool:
    """Another library's type appears only while a declaration needs it."""
    owner = item.enum if isinstance(item, Member) else item
    return isinstance(owner, ir.TypeItem) and owner.foreign


def parent(item: Item) -> str | None:
    return item.enum.name if isinstance(item, Member) else None


def entity(api: ir.Api, item: Item) -> Entity:
    match item:
        case ir.Function():
            return "function"
        case ir.Variable():
            return "variable"
        case ir.Macro() | ir.Alias() | ir.Initializer():
            return "macro"
        case ir.Constant():
            return "constant"
        case Member():
            return "enumerator"
        case ir.Enum():
            return "enum"
        case ir.Typedef() if not is_tag(item):
            return "typedef"
    is_enum = isinstance(api.definition(ir.Named(item.name)), ir.Enum)
    return "enum" if is_enum else "record"


def library_changes(old: ir.Api, new: ir.Api) -> list[Change]:
    if is_named_after_header(old) or is_named_after_header(new):
        return []
    if "c++" in (old.language, new.language):  # Bindings build their own shim.
        return []
    before, after = (f"lib{api.library_stem}.so" for api in (old, new))
    if old.so_version and new.so_version:
        before, after = f"{before}.{old.so_version}", f"{after}.{new.so_version}"
    detail = became("the file", before, after, effects.BINARIES)
    return [] if before == after else changed(old.library, "library", [detail])


def is_named_after_header(api: ir.Api) -> bool:
    """Such a name is a guess, so old.h against new.h is no change of library."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower())).removeprefix("lib")

    stems = {letters(PurePath(file).stem) for file in api.files}
    return api.profile is None and letters(api.library) in stems
