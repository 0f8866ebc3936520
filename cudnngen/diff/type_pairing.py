"""Matches each enum, struct and union of the old API with its successor in the new.

Names are not enough. The tag behind a typedef may come, go or change, and an unnamed
type has only a name that the parser made up.
"""

from collections.abc import Iterator
from typing import TypeAlias

from cudnngen import ir
from cudnngen.targets.api_queries import named_fields

Definition: TypeAlias = ir.Enum | ir.Opaque | ir.Record
TypePair: TypeAlias = tuple[ir.Type, ir.Type]  # An old type and a new one.


def is_made_up(declaration: ir.Declaration | None) -> bool:
    """Whether the header never writes this name."""
    if not isinstance(declaration, ir.TypeItem):
        return False
    if isinstance(declaration, ir.Opaque) and declaration.spelling:
        return declaration.spelling.startswith("__typeof__")  # An unbindable type.
    return declaration.spelling == ""


def is_tag(declaration: ir.Item | None) -> bool:
    spelling = isinstance(declaration, ir.TypeItem) and declaration.spelling
    return bool(spelling and spelling.startswith(("struct ", "union ", "enum ")))


def members(api: ir.Api, record: ir.Record) -> dict[str, ir.Field]:
    """Each field that C code can name, with its offset from the record's start."""
    return {each.name: each for each in named_fields(api, record)}


def named_type(api: ir.Api, name: str) -> ir.Named | None:
    declaration = api.by_name.get(name)
    is_type = isinstance(declaration, ir.TypeItem) and not is_made_up(declaration)
    return ir.Named(name) if is_type else None


class Pairing:
    def __init__(self, old: ir.Api, new: ir.Api) -> None:
        self.old, self.new = old, new
        # What reports call each pair, by the names of its two definitions.
        self.labels: dict[tuple[str, str], str] = {}
        self.visited: set[TypePair] = set()
        for each in old.types:
            if (named := named_type(old, each.name)) and named_type(new, each.name):
                self.pair(named, named, each.name)
        self.old_paired = {name for name, _ in self.labels}
        self.new_paired = {name for _, name in self.labels}

    def __iter__(self) -> Iterator[tuple[str, Definition, Definition]]:
        for (old_name, new_name), label in self.labels.items():
            old, new = self.old.by_name[old_name], self.new.by_name[new_name]
            assert isinstance(old, Definition) and isinstance(new, Definition)
            yield label, old, new

    def same(self, old_name: str, new_name: str) -> bool:
        is_unnamed = old_name == new_name and is_made_up(self.old.by_name[old_name])
        return is_unnamed or (old_name, new_name) in self.labels

    def is_paired(self, api: ir.Api, name: str) -> bool:
        """Whether the type that a name stands for on one side is also on the other."""
        definition = api.definition(ir.Named(name))
        paired = self.old_paired if api is self.old else self.new_paired
        return definition is not None and definition.name in paired

    def targets(self, old: ir.Type, new: ir.Type) -> TypePair | None:
        """What two pointers point to, or what two arrays hold."""
        match self.old.resolve(old), self.new.resolve(new):
            case ir.Pointer(to=before), ir.Pointer(to=after):
                return before, after
            case ir.Array(of=before), ir.Array(of=after):
                return before, after
        return None

    def pair(self, old: ir.Type, new: ir.Type, place: str) -> None:
        """Pair the definitions that two types in the same place come down to."""
        while (inner := self.targets(old, new)) and inner not in self.visited:
            self.visited.add(inner)
            old, new = inner
        before, after = self.old.definition(old), self.new.definition(new)
        if before and after:
            self.pair_definitions(before, after, place)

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
        """True unless one of the names means another type on the other side."""
        if isinstance(old, ir.Enum) != isinstance(new, ir.Enum):
            return False
        if namesake := named_type(self.new, old.name):
            return self.new.definition(namesake) is new
        earlier = named_type(self.old, new.name)
        return not earlier or self.old.definition(earlier) is old


def holds_unnamed(api: ir.Api, type_: ir.Type) -> bool:
    named = (each for each in ir.walk(type_) if isinstance(each, ir.Named))
    return any(is_made_up(api.by_name[each.name]) for each in named)
