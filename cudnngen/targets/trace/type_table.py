"""The table from which the recorder learns how to write a value of each type."""

from dataclasses import dataclass
from typing import Literal

from cudnngen.ir import Api, Array, Enum, Primitive, Record, Type, with_const
from cudnngen.ir.c_syntax import declare
from cudnngen.targets.c_header import reachable_fields

Kind = Literal["SIGNED", "UNSIGNED", "BOOL", "REAL", "ADDRESS", "ARRAY", "RECORD"]


@dataclass(frozen=True)
class Row:
    symbol: str
    kind: Kind
    spelling: str
    names: tuple[tuple[int, str], ...] = ()  # In ascending order.
    fields: tuple[tuple[str, str], ...] = ()  # Each name, with its row's symbol.
    element: str | None = None


class Types:
    """Call it with a type for its row's symbol. Rows follow those that they name."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.rows: dict[str, Row] = {}

    @property
    def all(self) -> list[Row]:
        return list(self.rows.values())

    def __call__(self, type_: Type) -> str:
        match self.api.definition(type_) or self.api.resolve(type_):
            case Enum(name=name) | Record(name=name) if (
                f"trace_type_{name}" in self.rows
            ):
                return f"trace_type_{name}"
            case Enum(name=name, underlying=number) as enum:
                kind, names = self.kind_of(number), names_of(enum)
                return self.add(Row(f"trace_type_{name}", kind, name, names=names))
            case Record(name=name) as record:
                reachable = reachable_fields(self.api, record)
                fields = tuple((each.name, self(each.type)) for each, _ in reachable)
                return self.add(Row(f"trace_type_{name}", "RECORD", name, (), fields))
            case Array(of=of, length=length) as array:
                element, spelling = self(of), declare(with_const(array, False))
                symbol = element.replace("trace_", f"trace_{length}_", 1)
                return self.add(Row(symbol, "ARRAY", spelling, element=element))
            case Primitive(name=spelling) as number:
                symbol = f"trace_{spelling.replace(' ', '_')}"
                return self.add(Row(symbol, self.kind_of(number), spelling))
        return self.add(Row("trace_address", "ADDRESS", "void *"))

    def add(self, row: Row) -> str:
        return self.rows.setdefault(row.symbol, row).symbol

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
