"""A profile's `graph` table, and the schema that it names. See docs/graph-schema.md."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeAlias, get_args

from cudnngen.errors import InputError
from cudnngen.profiles.globs import matches
from cudnngen.schema import Schema, decode, location, text_like
from cudnngen.tomlfile import read_toml

Pattern: TypeAlias = Annotated[str, text_like(r"\w*\*\w*", "a C name with one *")]
# What an operation does with a tensor. It writes one that it "learns" in training, and
# reads it in inference.
Use: TypeAlias = Literal["reads", "writes", "updates", "learns"]
USES: tuple[Use, ...] = get_args(Use)
FLAGS = (*USES, "required", "either", "vital", "output", "readable", "raw")
ANY_OPERATION = "operation"  # As a type, it stands for all the kinds of operation.
NAME = r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*"
REMARK = re.compile(
    "|".join([*FLAGS, "(room|below)=[1-9][0-9]{0,5}", rf"unless={NAME}\.{NAME}"])
)
ROW = re.compile(rf"({NAME})\s+([\w|]+)\s+([\w|]+)(\[\])?(\s.*|)", re.ASCII)


class PlansTable(Schema, frozen=True):
    """The C names that building and running a plan need."""

    heuristics: tuple[str, ...]
    nondeterministic: str
    unsupported: str
    finalize: str
    execute: str
    get_stream: str
    set_stream: str
    data_types: dict[str, str]

    def __hash__(self) -> int:
        """A section is the key of a cache, and a dict has no hash."""
        return hash(self.execute)


class GraphSection(Schema, frozen=True):
    schema: str  # A file, which is read only by the commands that need it.
    # The schema has only the part of each C name that the * stands for.
    kind_names: Pattern
    attribute_names: Pattern
    tag_names: Pattern
    descriptor_tag: str
    operations: str  # A glob over the kinds.
    recipes: str | None = None  # A folder. See docs/recipes.md.
    plans: PlansTable | None = None  # Without it, there is no graph layer.


class KindTable(Schema, frozen=True):
    kind: str
    prefix: str | None = None  # Of its attributes, where that is not `kind`.
    excludes: tuple[str, ...] = ()  # Operations that cannot be in a graph with it.
    # A row for each. One string is parsed several times as fast as a table of tables.
    attributes: str = ""


class AttributeRule(NamedTuple):
    name: str
    c_names: tuple[str, ...]  # Several if it was renamed, with the newest first.
    tags: tuple[str, ...]  # C names, with the usual one first.
    holds: tuple[str, ...]  # Globs over the C names of kinds.
    many: bool
    remarks: frozenset[str]
    room: int
    below: int
    unless: tuple[str, ...]

    @property
    def use(self) -> Use | None:
        return next((each for each in USES if each in self.remarks), None)


class KindRule(NamedTuple):
    name: str
    c_name: str
    is_operation: bool
    attributes: tuple[AttributeRule, ...]
    excludes: tuple[str, ...]  # Globs over the C names of kinds.


@cache
def read_schema(section: GraphSection, path: Path) -> tuple[KindRule, ...]:
    tables = decode(read_toml(path), dict[str, KindTable], path)
    return tuple(SchemaReader(section, tables, path).kinds())


def rules_by_c_name(schema: Iterable[KindRule]) -> dict[str, AttributeRule]:
    rules = (each for kind in schema for each in kind.attributes)
    return {c_name: rule for rule in rules for c_name in rule.c_names}


class SchemaReader:
    def __init__(
        self, section: GraphSection, tables: Mapping[str, KindTable], path: Path
    ) -> None:
        self.section, self.tables, self.path = section, tables, path
        self.c_names = {
            name: section.kind_names.replace("*", table.kind)
            for name, table in tables.items()
        }
        self.operations = section.kind_names.replace("*", section.operations)

    def kinds(self) -> Iterator[KindRule]:
        for name, table in self.tables.items():
            if not re.fullmatch(NAME, name):
                raise self.fault(name, "a kind's name must be in lower case")
            rows = filter(None, map(str.strip, table.attributes.splitlines()))
            attributes = tuple(self.attribute(name, row) for row in rows)
            if len({each.name for each in attributes}) < len(attributes):
                raise self.fault(name, "two attributes have the same name")
            c_name = self.c_names[name]
            is_operation = matches(c_name, [self.operations])
            excludes = tuple(self.glob_for(each, name) for each in table.excludes)
            yield KindRule(name, c_name, is_operation, attributes, excludes)

    def attribute(self, kind: str, row: str) -> AttributeRule:
        section, table = self.section, self.tables[kind]
        parts = ROW.fullmatch(row)
        if parts is None:
            hint = "a row has a name, the end of a C name, a type and any remarks"
            raise self.fault(kind, f"cannot read the row '{row}'", hint)
        name, endings, types, brackets, words = parts.groups()
        remarks = words.split()
        if unknown := [each for each in remarks if not REMARK.fullmatch(each)]:
            hint = f"the remarks are {', '.join(FLAGS)}, room=N, below=N and unless=A.B"
            raise self.fault(kind, f"{name}: unknown remark '{unknown[0]}'", hint)
        stated = dict(each.split("=") for each in remarks if "=" in each)
        tags, holds = [], []
        for each in types.split("|"):
            if each.islower():
                holds.append(self.glob_for(each, kind))
            tag = section.descriptor_tag if each.islower() else each
            tags.append(section.tag_names.replace("*", tag))
        c_names = tuple(
            section.attribute_names.replace("*", f"{table.prefix or table.kind}_{each}")
            for each in endings.split("|")
        )
        return AttributeRule(
            *(name, c_names, tuple(dict.fromkeys(tags)), tuple(holds)),
            many=bool(brackets),
            remarks=frozenset(remarks),
            room=int(stated.get("room", 0)),
            below=int(stated.get("below", 0)),
            unless=tuple(stated["unless"].split(".")) if "unless" in stated else (),
        )

    def glob_for(self, name: str, user: str) -> str:
        if name == ANY_OPERATION:
            return self.operations
        if name not in self.c_names:
            raise self.fault(user, f"there is no kind called '{name}'")
        return self.c_names[name]

    def fault(self, kind: str, message: str, hint: str | None = None) -> InputError:
        return InputError(f"{location(self.path, kind)}: {message}", hint)
