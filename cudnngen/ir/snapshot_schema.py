"""Decoding a snapshot's data into the IR, with msgspec checking every field.

msgspec tells the members of a union apart only if they are its own `Struct`s. So each
class of the IR gets a `Struct` with the same fields, which is then turned into it.
"""

from dataclasses import MISSING, Field, fields, is_dataclass
from types import GenericAlias, UnionType
from typing import Any, ClassVar, Union, get_args, get_origin, get_type_hints

import msgspec

from cudnngen.ir.api import Api
from cudnngen.ir.c_types import Type
from cudnngen.ir.declarations import Declaration
from cudnngen.ir.expressions import Expression

TAGGED = frozenset(get_args(Declaration | Type | Expression))
STRUCTS: dict[type, type] = {}  # By the class of the IR that each stands for.


class Stored(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """Stored fields. One that the snapshot leaves out is `MISSING`."""

    stands_for: ClassVar[type]

    def built(self) -> Any:
        given = msgspec.structs.asdict(self).items()
        return self.stands_for(**{n: built(v) for n, v in given if v is not MISSING})


class StoredBytes(Stored, tag_field="kind", tag="bytes"):
    latin1: str

    def built(self) -> bytes:
        return self.latin1.encode("latin-1")


class StoredFloat(Stored, tag_field="kind", tag="float"):
    text: str  # "inf", "-inf" or "nan", for which JSON has no number.

    def built(self) -> float:
        return float(self.text)


def kind_of(cls: type) -> str | None:
    """Where a field may hold one of several classes, its "kind" says which."""
    return cls.__name__.lower() if cls in TAGGED else None


def decode(data: object) -> Api:
    """Raises `msgspec.ValidationError`, which names the place in the data."""
    api: Api = built(msgspec.convert(data, stored(Api)))
    return api


def built(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(built, value))
    return value.built() if isinstance(value, Stored) else value


def stored(hint: Any) -> Any:
    """The annotation under which a field of the IR is stored."""
    if get_origin(hint) is tuple:
        return GenericAlias(tuple, (stored(get_args(hint)[0]), ...))
    if get_origin(hint) in (Union, UnionType):
        return Union[tuple(map(stored, get_args(hint)))]  # noqa: UP007
    if isinstance(hint, type) and is_dataclass(hint):
        return STRUCTS.get(hint) or struct_for(hint)
    return {bytes: StoredBytes, float: float | StoredFloat}.get(hint, hint)


def struct_for(cls: type) -> type:
    kind = kind_of(cls)
    STRUCTS[cls] = struct = msgspec.defstruct(
        cls.__name__,
        [
            (each.name, Any, msgspec.NODEFAULT if is_required(each) else MISSING)
            for each in stored_fields(cls)
        ],
        bases=(Stored,),
        namespace={"stands_for": cls},
        kw_only=True,
        tag_field="kind" if kind else None,
        tag=kind,
    )
    # Types refer to each other, so annotations can be added only now.
    struct.__annotations__ = {n: stored(h) for n, h in get_type_hints(cls).items()}
    return struct


def stored_fields(cls: type) -> list[Field[Any]]:
    return [each for each in fields(cls) if each.metadata.get("stored", True)]


def is_required(member: Field[Any]) -> bool:
    return member.default is MISSING and member.default_factory is MISSING
