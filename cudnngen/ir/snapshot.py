"""The IR as versioned JSON. docs/snapshots.md describes the format."""

import hashlib
import json
import math
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from cudnngen.errors import InputError
from cudnngen.ir import Api, Declaration, Expression, Type
from cudnngen.ir.validation import first_problem

FORMAT = 1
# Where a field may hold one of several classes, a "kind" says which.
TAGGED = frozenset(get_args(Declaration | Type | Expression))


@cache
def stored_fields(kind: type) -> list[tuple[str, object]]:
    listed = sorted(fields(kind), key=lambda each: each.name != "name")
    return [(each.name, each.default) for each in listed]


def encode(value: Any, omit: frozenset[str] = frozenset()) -> Any:
    """Plain data for any part of the IR. A field at its default is left out."""
    if isinstance(value, str | int):
        return value
    if isinstance(value, tuple):
        return [encode(each, omit) for each in value]
    if isinstance(value, bytes):
        return {"kind": "bytes", "latin1": value.decode("latin-1")}
    if isinstance(value, float):
        return value if math.isfinite(value) else {"kind": "float", "text": str(value)}
    kind: type = type(value)
    data = {"kind": kind.__name__.lower()} if kind in TAGGED else {}
    for name, default in stored_fields(kind):
        member = getattr(value, name)
        if name not in omit and (default is MISSING or member != default):
            data[name] = encode(member, omit)
    return data


def dumps(api: Api) -> str:
    """One declaration a line, so that a text diff of two snapshots is readable."""

    def lines(value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {json.dumps(v)}" for v in value) + "\n  ]"
        return json.dumps(value)

    data = {"format": FORMAT, **encode(api)}
    body = ",\n".join(f'  "{key}": {lines(value)}' for key, value in data.items())
    return f"{{\n{body}\n}}\n"


def digest(value: object, *also_omit: str) -> str:
    """A hash of part of the IR that ignores where in the header things stand."""
    data = encode(value, frozenset({"location", "files", *also_omit}))
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()


def load(path: Path) -> Api:
    try:
        return loads(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def loads(text: str | bytes, origin: str = "snapshot") -> Api:
    hint = "`cudnngen ir` writes a new one"
    try:
        data = json.loads(text)
        found = data.pop("format", None) if isinstance(data, dict) else None
        if not isinstance(found, int):
            raise ValueError("it has no format number")
        if found != FORMAT:
            message = f"{origin} is in format {found}; this cudnngen reads {FORMAT}"
            raise InputError(message, "upgrade cudnngen")
        api: Api = decoder(Api)(data)
        if problem := first_problem(api):
            raise ValueError(problem)
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{origin} is not a usable snapshot: {error}", hint) from error
    return api


@cache
def decoder(annotation: Any) -> Callable[[Any], Any]:
    """A function that checks plain data against an annotation and builds the value."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is tuple:
        return lambda data: tuple(map(decoder(arguments[0]), expect(data, list)))
    if origin is Literal:
        return lambda data: data if data in arguments else reject(data)
    options = arguments if origin in (Union, UnionType) else (annotation,)
    if literal := next((o for o in options if get_origin(o) is Literal), None):
        return decoder(literal)
    by_kind = {option.__name__.lower(): option for option in options}
    if options[0] not in TAGGED:
        by_kind[""] = options[0]

    def decode(data: Any) -> Any:
        if type(data) in options:
            return data
        kind = by_kind.get(expect(data, dict).get("kind", ""), NoneType)
        if kind is bytes:
            return expect(data.get("latin1"), str).encode("latin-1")
        if kind is float:
            return float(data.get("text"))
        if not is_dataclass(kind):
            reject(data)
        members = member_decoders(kind)
        return kind(
            **{k: members.get(k, reject)(v) for k, v in data.items() if k != "kind"}
        )

    return decode


@cache
def member_decoders(kind: type) -> dict[str, Callable[[Any], Any]]:
    return {name: decoder(hint) for name, hint in get_type_hints(kind).items()}


def expect(data: Any, kind: type) -> Any:
    return data if isinstance(data, kind) else reject(data)


def reject(data: object) -> None:
    raise ValueError(f"unexpected {json.dumps(data)[:60]}")
