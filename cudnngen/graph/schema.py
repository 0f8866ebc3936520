"""The kinds of backend descriptor that one API has, each with its attributes."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from cudnngen.ir import Enum, Enumerator, Named
from cudnngen.plans.checked_api import CheckedApi
from cudnngen.profiles import matches
from cudnngen.profiles.graph_section import AttributeRule, KindRule
from cudnngen.roles.model import Tag
from cudnngen.roles.names import Name

Flow: TypeAlias = Literal["reads", "writes", "updates"]


class Attribute(NamedTuple):
    enumerator: Enumerator
    name: Name  # Distinct within its kind.
    tag: Tag
    many: bool  # It takes a list. Text counts as one value.
    required: bool
    # Neither holds for an attribute that only an untyped descriptor may reach, such as
    # a host pointer that the library follows.
    settable: bool
    readable: bool
    holds: tuple[str, ...]  # Keys of `Schema.kinds`, if a tag is that of descriptors.
    flow: Flow | None  # For a tensor of an operation. "updates" may read and write.
    room: int  # If not 0, the library counts it as 0, and this is the room to give.
    other_tags: tuple[Tag, ...]
    # If not 0, a value must be from 0 to one less. The library does not check that.
    below: int = 0
    # Empty, or two names. With ("graph", "handle"), this attribute is required unless
    # the descriptor in the attribute `graph` was given a `handle`.
    required_unless: tuple[str, ...] = ()


class Kind(NamedTuple):
    enumerator: Enumerator
    name: Name
    attributes: tuple[Attribute, ...]  # In the order in which to set them.
    is_operation: bool
    can_be_made: bool  # Otherwise, only a getter fills one.
    # Unless it is empty, one of these must be set, or finalizing may crash.
    needs_one_of: tuple[Attribute, ...] = ()
    excludes: tuple[str, ...] = ()  # Keys of `Schema.kinds`. See `Clash`.

    def attribute(self, name: str) -> Attribute | None:
        return next((each for each in self.attributes if each.name.snake == name), None)


class Clash(NamedTuple):
    """Two kinds of operation that can crash the library if one graph has both."""

    first: Kind
    second: Kind

    @property
    def message(self) -> str:
        both = f"{self.first.name.pascal} and {self.second.name.pascal}"
        return f"one graph cannot have both {both}: give each a graph of its own"


class Schema(NamedTuple):
    kinds: Mapping[str, Kind]  # By their enumerators' names, in the header's order.
    uncovered: tuple[Enumerator, ...]  # The API's attributes that no kind has.

    def kind(self, name: str) -> Kind | None:
        return next((e for e in self.kinds.values() if e.name.snake == name), None)

    @property
    def clashes(self) -> list[Clash]:
        kinds = self.kinds
        return [Clash(kind, kinds[e]) for kind in kinds.values() for e in kind.excludes]

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            f"the graph schema lacks {each.name}; set it on an untyped descriptor"
            for each in self.uncovered
        )


def find_schema(checked: CheckedApi) -> Schema | None:
    """None if the profile has no schema, or the API has no backend descriptors."""
    api, accessors = checked.api, checked.roles.attributes
    rules = {each.c_name: each for each in checked.profile.graph_schema}
    if not (rules and accessors and accessors.kinds):
        return None

    def members(type_name: str) -> dict[str, Enumerator]:
        enum = api.definition(Named(type_name))
        return {e.name: e for e in enum.enumerators} if isinstance(enum, Enum) else {}

    names = ApiNames(
        kinds={k: e for k, e in members(accessors.kinds.type).items() if k in rules},
        attributes=members(accessors.name_type),
        tags={each.enumerator.name: each for each in accessors.tags},
    )
    kinds = {each: names.kind(rules[each]) for each in names.kinds}
    # By value, since a renamed attribute keeps its old name too.
    covered = {e.enumerator.value for kind in kinds.values() for e in kind.attributes}
    uncovered = (e for e in names.attributes.values() if e.value not in covered)
    return Schema(kinds, tuple(uncovered))


class ApiNames:
    """What one API has, by C name."""

    def __init__(
        self,
        kinds: Mapping[str, Enumerator],
        attributes: Mapping[str, Enumerator],
        tags: Mapping[str, Tag],
    ) -> None:
        self.kinds, self.attributes, self.tags = kinds, attributes, tags
        self.matching = cache(
            lambda globs: tuple(e for e in kinds if matches(e, globs))
        )

    def kind(self, rule: KindRule) -> Kind:
        attributes = tuple(self.present(rule.attributes))
        either = [each.name for each in rule.attributes if "either" in each.remarks]
        return Kind(
            self.kinds[rule.c_name],
            Name(tuple(rule.name.split("_"))),
            attributes,
            rule.is_operation,
            can_be_made=any(each.settable for each in attributes),
            needs_one_of=tuple(e for e in attributes if e.name.snake in either),
            excludes=self.matching(rule.excludes),
        )

    def present(self, rules: tuple[AttributeRule, ...]) -> Iterator[Attribute]:
        for rule in rules:
            found = [self.attributes[e] for e in rule.c_names if e in self.attributes]
            tags = [self.tags[each] for each in rule.tags if each in self.tags]
            holds = self.matching(rule.holds)
            if not (found and tags) or (rule.holds and not holds):
                continue
            use, remarks = rule.use, rule.remarks
            # Reading back an object that was never set can crash.
            is_plain = tags[0].kind != "object" and "raw" not in remarks
            yield Attribute(
                found[0],
                Name(tuple(rule.name.split("_"))),
                tags[0],
                many=rule.many,
                required="required" in remarks,
                settable=remarks.isdisjoint(["output", "raw"]),
                readable=is_plain or not remarks.isdisjoint(["output", "readable"]),
                holds=holds,
                flow="updates" if use == "learns" else use,
                room=rule.room,
                other_tags=tuple(tags[1:]),
                below=rule.below,
                required_unless=rule.unless,
            )
