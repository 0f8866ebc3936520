"""The `roles` section of format 1, which had a table for each kind of exception."""

from collections.abc import Iterator, Mapping
from functools import cache
from glob import escape
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from cudnngen.profiles.roles_section import (
    LengthRule,
    LibraryRules,
    ParameterRule,
    RolesSection,
)
from cudnngen.schema import Texts, decode
from cudnngen.tomlfile import read_toml


@cache
def assumed_in_format1() -> RolesSection:
    path = Path(__file__).parent / "format1" / "roles.toml"
    return decode(read_toml(path), RolesSection, path)


class RolesFormat1(LibraryRules, frozen=True):
    nullable: Mapping[str, Texts] = {}
    read_only: Mapping[str, Texts] = {}
    in_out: Mapping[str, Texts] = {}
    filled: Mapping[str, Texts] = {}
    undescribed: Mapping[str, Texts] = {}
    elements: Mapping[str, Texts] = {}
    unused: Mapping[str, Texts] = {}
    scales: Mapping[str, Texts] = {}
    lines: Mapping[str, Texts] = {}
    blended: Mapping[str, Mapping[str, str]] = {}
    kept: Mapping[str, Mapping[str, str]] = {}
    lengths: Mapping[str, Mapping[str, LengthRule]] = {}

    def rules(self) -> Iterator[ParameterRule]:
        yield from listed(self.unused, role="unused")
        yield from listed(self.elements, role="element")
        yield from listed(self.scales, role="scale")
        yield from listed(self.lines, role="lines")
        yield from listed(self.nullable, nullable=True)
        yield from listed(self.read_only, direction="in")
        yield from listed(self.in_out, direction="in,out")
        yield from listed(self.filled, changed=True)
        yield from listed(self.undescribed, undescribed=True)
        yield from mapped(self.blended, "blend")
        yield from mapped(self.kept, "kept_by")
        yield from mapped(self.lengths, "length")


def migrated_roles(data: object, place: object, *path: str) -> RolesSection:
    old, assumed = decode(data, RolesFormat1, place, *path), assumed_in_format1()
    shared = {key: getattr(old, key) for key in LibraryRules.__struct_fields__}
    return replace(assumed, parameters=(*old.rules(), *assumed.parameters), **shared)


def own_rules(roles: RolesSection, format_: int) -> list[ParameterRule]:
    """The rules that the profile's author wrote."""
    assumed = assumed_in_format1().parameters if format_ == 1 else ()
    return [each for each in roles.parameters if each not in assumed]


def listed(table: Mapping[str, Texts], **facts: Any) -> Iterator[ParameterRule]:
    for glob, names in table.items():
        exact = Texts(map(escape, names))  # They were no globs then.
        yield ParameterRule(functions=Texts([glob]), names=exact, **facts)


def mapped(table: Mapping[str, Mapping[str, Any]], key: str) -> Iterator[ParameterRule]:
    for glob, entries in table.items():
        for name, value in entries.items():
            yield from listed({glob: Texts([name])}, **{key: value})
