"""Two APIs, compared name by name."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import TypeAlias

from cudnngen import ir
from cudnngen.diff.changes import (
    BREAKS_BINARIES,
    BREAKS_BOTH,
    BREAKS_SOURCE,
    HARMLESS,
    LANGUAGES,
    NOTABLE,
    Change,
    Detail,
    Effect,
    Entity,
    Kind,
    became,
    changed,
)
from cudnngen.diff.definition_changes import definition_changes
from cudnngen.diff.replacements import Adviser
from cudnngen.diff.rules import Rules
from cudnngen.diff.signature_changes import function_details, macro_details
from cudnngen.diff.type_changes import Types
from cudnngen.diff.type_pairing import is_made_up, is_tag
from cudnngen.diff.value_changes import Member, Value, value_details

Item: TypeAlias = ir.Declaration | Member

# Few programs name a struct's tag or a version macro that can go, but those break.
SELDOM_NAMED = Effect("warning", LANGUAGES)
UNBOUND = Effect("breaking", ("rust", "java", "python"))


def compare(old: ir.Api, new: ir.Api, rules: Rules) -> list[Change]:
    """Every change, the gravest first. Comments and places are not compared."""
    return sorted(Comparison(old, new, rules), key=lambda change: change.rank)


class Comparison:
    def __init__(self, old: ir.Api, new: ir.Api, rules: Rules) -> None:
        self.old, self.new = old, new
        self.before, self.after = items(old), items(new)
        self.types = Types(old, new)
        self.adviser = Adviser(rules, self.after)
        self.versions = rules.version_macros(old)

    def __iter__(self) -> Iterator[Change]:
        yield from library_changes(self.old, self.new)
        for name, item in self.before.items():
            if name in self.after:
                yield from self.kept(item, self.after[name])
            elif not is_foreign(item):
                yield self.removed(item)
        for name, item in self.after.items():
            if name not in self.before and not is_foreign(item):
                yield from self.added(item)
        for label, old, new in self.types:
            yield from definition_changes(self.types, label, old, new)
        yield from self.never_bound()

    def kept(self, old: Item, new: Item) -> Iterator[Change]:
        details = list(self.details(old, new))
        if old.deprecated is not None and new.deprecated is None:
            details.append(Detail("is no longer deprecated", HARMLESS))
        yield from changed(old.name, entity(self.old, old), details, parent(old))
        if old.deprecated is None and new.deprecated is not None:
            yield self.with_advice(self.new, new, "deprecated", Detail("", NOTABLE))

    def details(self, old: Item, new: Item) -> Iterator[Detail]:
        old, new = unaliased(self.old, old), unaliased(self.new, new)
        if isinstance(old, ir.Function) and isinstance(new, ir.Function):
            yield from function_details(self.types, old, new)
        elif isinstance(old, ir.Macro) and isinstance(new, ir.Macro):
            yield from macro_details(self.types, old, new)
        elif isinstance(old, Value) and isinstance(new, Value):
            yield from value_details(self.types, old, new, old.name in self.versions)
        elif isinstance(old, ir.TypeItem) and isinstance(new, ir.TypeItem):
            named = ir.Named(old.name)
            yield from self.types.details("the type", named, named)
            if is_tag(new) and not is_tag(old):
                yield Detail(f"is now only {new.spelling}", Effect("breaking", ("c",)))
        else:
            kinds = entity(self.old, old), entity(self.new, new)
            yield became("its kind", *kinds, BREAKS_BOTH)

    def removed(self, item: Item) -> Change:
        name, kind = item.name, entity(self.old, item)
        if reason := unbound(self.new).get(name):
            detail = Detail(f"can no longer be bound: {reason}", UNBOUND)
            return Change(name, kind, "changed", (detail,), parent(item))
        if is_tag(item) and self.types.is_paired(self.old, name):
            detail = Detail("the tag is gone; its type remains", SELDOM_NAMED)
            return Change(name, kind, "changed", (detail,))
        # A built program holds on to these two. The rest it has long since absorbed.
        effect = BREAKS_BOTH if kind in ("function", "enumerator") else BREAKS_SOURCE
        detail = Detail("", SELDOM_NAMED if name in self.versions else effect)
        return self.with_advice(self.old, item, "removed", detail)

    def added(self, item: Item) -> Iterator[Change]:
        name, kind = item.name, entity(self.new, item)
        if name in unbound(self.old):
            yield from changed(name, kind, [Detail("can now be bound", HARMLESS)])
        elif not (is_tag(item) and self.types.is_paired(self.new, name)):
            yield Change(name, kind, "added", (Detail("", HARMLESS),), parent(item))

    def with_advice(self, api: ir.Api, item: Item, kind: Kind, why: Detail) -> Change:
        advice = self.adviser.advise(item)
        return Change(
            name=item.name,
            entity=entity(api, item),
            kind=kind,
            details=(why,),
            parent=parent(item),
            replacement=advice.replacement,
            note=advice.note,
        )

    def never_bound(self) -> Iterator[Change]:
        """Of a variable or a variadic function, only the name is known."""
        before, after = unbound(self.old), unbound(self.new)
        for name in before:
            if name not in after and name not in self.after:
                detail = Detail("", Effect("breaking", ("c",)))
                yield Change(name, "other", "removed", (detail,))
        for name in after:
            if name not in before and name not in self.before:
                yield Change(name, "other", "added", (Detail("", HARMLESS),))


def items(api: ir.Api) -> dict[str, Item]:
    """Everything that code can name."""
    found: dict[str, Item] = {}
    for each in api.declarations:
        if not is_made_up(each):
            found[each.name] = each
        if isinstance(each, ir.Enum):
            found.update(
                (one.name, Member(**vars(one), enum=each)) for one in each.enumerators
            )
    return found


def unbound(api: ir.Api) -> dict[str, str]:
    """What the header declares and the IR leaves out, with the reason."""
    return {
        each.name: each.reason for each in api.skipped if each.name not in api.names
    }


def unaliased(api: ir.Api, item: Item) -> Item:
    return api.by_name[item.function] if isinstance(item, ir.Alias) else item


def is_foreign(item: Item) -> bool:
    """Another library's type comes and goes with the declarations that need it."""
    owner = item.enum if isinstance(item, Member) else item
    return isinstance(owner, ir.TypeItem) and owner.foreign


def parent(item: Item) -> str | None:
    return item.enum.name if isinstance(item, Member) else None


def entity(api: ir.Api, item: Item) -> Entity:
    match item:
        case ir.Function():
            return "function"
        case ir.Macro() | ir.Alias():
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
    if "c++" in (old.language, new.language):  # A shim is built with its bindings.
        return []
    before, after = (f"lib{api.library}.so" for api in (old, new))
    if old.version and new.version:
        before, after = f"{before}.{old.version[0]}", f"{after}.{new.version[0]}"
    details = [became("the file", before, after, BREAKS_BINARIES)] * (before != after)
    return changed(old.library, "library", details)


def is_named_after_header(api: ir.Api) -> bool:
    """Then the name is a guess, and old.h against new.h renames no library."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower())).removeprefix("lib")

    stems = {letters(PurePath(file).stem) for file in api.files}
    return api.profile is None and letters(api.library) in stems
