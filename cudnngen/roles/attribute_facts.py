"""What the checked layer must know of single attributes.

The graph schema says it. A profile without one has tables in `roles.attributes`.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from cudnngen.ir import Enumerator
from cudnngen.profiles import matches
from cudnngen.profiles.graph_section import KindRule, rules_by_c_name
from cudnngen.profiles.roles_section import AttributeRules
from cudnngen.roles.model import Holding

Members: TypeAlias = Sequence[Enumerator]


class AttributeFacts:
    def __init__(self, tables: AttributeRules, schema: Sequence[KindRule]) -> None:
        self.tables, self.schema = tables, schema
        self.rules = rules_by_c_name(schema)

    def holdings(self, names: Members, kinds: Members) -> Iterator[Holding]:
        holders: dict[tuple[str, ...], list[Enumerator]] = {}
        for each in names:
            if (rule := self.rules.get(each.name)) and rule.holds:
                holders.setdefault(rule.holds, []).append(each)
        found = [
            Holding(tuple(group), tuple(e for e in kinds if matches(e.name, globs)))
            for globs, group in holders.items()
        ]
        found += [
            Holding(
                tuple(each for each in names if each.name.endswith(endings)),
                tuple(each for each in kinds if each.name.startswith(start)),
            )
            for start, endings in self.tables.kinds.items()
        ]
        return (each for each in found if each.names and each.kinds)

    def required(
        self, names: Members, kinds: Members
    ) -> Iterator[tuple[Enumerator, Enumerator]]:
        vital = {
            kind.c_name: each.c_names
            for kind in self.schema
            for each in kind.attributes
            if "vital" in each.remarks
        }
        vital |= {kind: (name,) for kind, name in self.tables.required.items()}
        for kind in (each for each in kinds if each.name in vital):
            if found := [each for each in names if each.name in vital[kind.name]]:
                yield kind, found[0]

    def uncounted(self, names: Members) -> Iterator[tuple[Enumerator, int]]:
        rooms = {name: rule.room for name, rule in self.rules.items() if rule.room}
        rooms |= self.tables.uncounted
        return ((each, rooms[each.name]) for each in names if each.name in rooms)
