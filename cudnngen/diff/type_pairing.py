"""Which enum, struct or union of the new API is which of the old.

Names do not settle it: a tag may come, go or change behind a typedef, and a type
without a name has only the one that the parser made up.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from cudnngen import ir

Definition: TypeAlias = ir.Enum | ir.Opaque | ir.Record


def is_made_up(declaration: ir.Declaration | None) -> bool:
    """Whether the header never writes this name."""
    if not isinstance(declaration, ir.TypeItem):
        return False
    spelling = declaration.spelling
    if isinstance(declaration, ir.Opaque) and spelling:
        return spelling.startswith("__typeof__")  # It stands in for what is not bound.
    return spelling == ""


def is_tag(declaration: ir.Item | None) -> bool:
    spelling = isinstance(declaration, ir.TypeItem) and declaration.spelling
    return bool(spelling and spelling.startswith(("struct ", "union ", "enum ")))


def members(api: ir.Api, record: ir.Record) -> dict[str, ir.Field]:
    """The fields as C reaches them, with those of anonymous members in their place."""
    found = {}
    for field in record.fields:
        inner = api.definition(field.type)
        if field.anonymous and isinstance(inner, ir.Record):
            for name, each in members(api, inner).items():
                found[name] = replace(each, offset=field.offset + each.offset)
        else:
            found[field.name] = field
    return found


def named_type(api: ir.Api, name: str) -> ir.Named | None:
    declaration = api.by_name.get(name)
    is_type = isinstance(declaration, ir.TypeItem) and not is_made_up(declaration)
    return ir.Named(name) if is_type else None


class Pairing:
    def __init__(self, old: ir.Api, new: ir.Api) -> None:
        self.old, self.new = old, new
        # What reports call each pair, by the names of its two definitions.
        self.labels: dict[tuple[str, str], str] = {}
        for each in old.types:
            if (named := named_type(old, each.name)) and named_type(new, each.name):
                self.pair(named, named, each.name)

    def __iter__(self) -> Iterator[tuple[str, Definition, Definition]]:
        for (old_name, new_name), label in self.labels.items():
            old, new = self.old.by_name[old_name], self.new.by_name[new_name]
            assert isinstance(old, Definition) and isinstance(new, Definition)
            yield label, old, new

    def same(self, old_name: str, new_name: str) -> bool:
        stands_in = old_name == new_name and is_made_up(self.old.by_name[old_name])
        return stands_in or (old_name, new_name) in self.labels

    def is_paired(self, api: ir.Api, name: str) -> bool:
        """Whether the type that a name stands for on one side is also on the other."""
        definition = api.definition(ir.Named(name))
        side = 0 if api is self.old else 1
        return bool(definition) and any(
            definition is api.by_name[pair[side]] for pair in self.labels
        )

    def pair(self, old: ir.Type, new: ir.Type, place: str) -> None:
        """Pair the definitions that two types in the same place come down to."""
        match self.old.resolve(old), self.new.resolve(new):
            case (ir.Pointer(to=before), ir.Pointer(to=after)) | (
                ir.Array(of=before),
                ir.Array(of=after),
            ):
                self.pair(before, after, place)
            case ir.Named(name=old_name), ir.Named(name=new_name):
                self.pair_definitions(
                    self.old.by_name[old_name], self.new.by_name[new_name], place
                )

    def pair_definitions(
        self, old: ir.Declaration, new: ir.Declaration, place: str
    ) -> None:
        if (old.name, new.name) in self.labels or not self.succeeds(old, new):
            return
        keeps_its_name = not is_made_up(old) and named_type(self.new, old.name)
        label = old.name if keeps_its_name else place
        self.labels[old.name, new.name] = label
        if isinstance(old, ir.Record) and isinstance(new, ir.Record):
            before, after = members(self.old, old), members(self.new, new)
            for name in (each for each in before if each in after):
                was, now = before[name].type, after[name].type
                if holds_unnamed(self.old, was) or holds_unnamed(self.new, now):
                    self.pair(was, now, f"{label}.{name}")

    def succeeds(self, old: ir.Declaration, new: ir.Declaration) -> bool:
        """It does unless either name stands for another type on the other side."""
        if isinstance(old, ir.Enum) != isinstance(new, ir.Enum):
            return False
        if kept := named_type(self.new, old.name):
            return self.new.definition(kept) is new
        earlier = named_type(self.old, new.name)
        return not earlier or self.old.definition(earlier) is old


def holds_unnamed(api: ir.Api, type_: ir.Type) -> bool:
    named = (each for each in ir.walk(type_) if isinstance(each, ir.Named))
    return any(is_made_up(api.by_name[each.name]) for each in named)
