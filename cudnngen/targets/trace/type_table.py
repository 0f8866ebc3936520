"""The table that tells the recorder how to write a value of each type."""

from typing import Literal, NamedTuple

from cudnngen.ir import Api, Array, Enum, Primitive, Record, Type, with_const
from cudnngen.ir.c_syntax import declare
from cudnngen.targets.api_queries import reachable_fields

Kind = Literal["SIGNED", "UNSIGNED", "BOOL", "REAL", "ADDRESS", "ARRAY", "RECORD"]


class Row(NamedTuple):
    key: str
    kind: Kind
    spelling: str
    names: tuple[tuple[int, str], ...] = ()  # In ascending order.
    fields: tuple[tuple[str, str], ...] = ()  # Each name, with its row's symbol.
    element: str | None = None

    @property
    def symbol(self) -> str:
        return f"trace_{self.key}"


class Types:
    """Holds a row for each type that was asked for, after the rows that it names."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.rows: dict[str, Row] = {}

    def row(self, type_: Type) -> Row:
        match self.api.definition(type_) or self.api.resolve(type_):
            case Enum(name=name) | Record(name=name) if f"type_{name}" in self.rows:
                row = self.rows[f"type_{name}"]
            case Enum(name=name, underlying=number) as enum:
                row = Row(f"type_{name}", self.kind_of(number), name, names_of(enum))
            case Record(name=name) as record:
                members = (each for each, _ in reachable_fields(self.api, record))
                fields = tuple((f.name, self.row(f.type).symbol) for f in members)
                row = Row(f"type_{name}", "RECORD", name, fields=fields)
            case Array(of=of, length=length) as array:
                inner, spelling = self.row(of), declare(with_const(array, False))
                key = f"{length}_{inner.key}"
                row = Row(key, "ARRAY", spelling, element=inner.symbol)
            case Primitive(name=name) as number:
                row = Row(name.replace(" ", "_"), self.kind_of(number), name)
            case _:
                row = Row("address", "ADDRESS", "void *")
        return self.rows.setdefault(row.key, row)

    def kind_of(self, number: Primitive) -> Kind:
        if number.is_float:
            return "REAL"
        if number.name == "bool":
            return "BOOL"
        return "SIGNED" if self.api.platform.is_signed(number) else "UNSIGNED"


def names_of(enum: Enum) -> tuple[tuple[int, str], ...]:
    """Of several names for one value, the first that is not deprecated."""
    names: dict[int, str] = {}
    for each in sorted(enum.enumerators, key=lambda each: each.deprecated is not None):
        names.setdefault((each.value + 2**63) % 2**64 - 2**63, each.name)
    return tuple(sorted(names.items()))
