"""The IR as versioned JSON. docs/snapshots.md describes the format."""

import hashlib
import json
import math
from collections.abc import Callable
from dataclasses import MISSING, fields
from functools import cache, partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec

from cudnngen.errors import InputError
from cudnngen.ir.api import Api
from cudnngen.ir.node import Node
from cudnngen.ir.validation import first_problem

FORMAT = 1
API_DEFAULTS = {e.name: e.default for e in fields(Api) if e.compare}


def members(omit: frozenset[str], value: Any) -> dict[str, Any]:
    """One object of the IR as JSON's. A field at its default is left out."""
    if isinstance(value, bytes):
        return {"kind": "bytes", "latin1": value.decode("latin-1")}
    cls: type = type(value)
    tag, stored = layout(cls, omit)
    data = tag.copy()
    for name, default in stored:
        member = getattr(value, name)
        if default is MISSING or member != default:
            data[name] = member
    if isinstance(number := data.get("value"), float) and not math.isfinite(number):
        data["value"] = {"kind": "float", "text": str(number)}
    return data


@cache
def layout(
    cls: type[Node | Api], omit: frozenset[str]
) -> tuple[dict[str, Any], list[tuple[str, object]]]:
    """A class's tag, and its stored fields with their defaults. A name comes first."""
    if issubclass(cls, Node):
        kind = cls.__struct_config__.tag
        # Defaults are those of the last fields. `structs.fields` is slow to say so.
        backwards = cls.__struct_fields__[::-1], cls.__struct_defaults__[::-1]
        defaults = dict(reversed(list(zip_longest(*backwards, fillvalue=MISSING))))
    else:
        kind, defaults = None, API_DEFAULTS
    listed = sorted(defaults, key=lambda name: name != "name")
    stored = [(name, defaults[name]) for name in listed if name not in omit]
    return {"kind": kind} if kind else {}, stored


def from_members(data: dict[str, Any]) -> object:
    """Turn the objects that stand for values which JSON lacks back into those."""
    match data:
        case {"kind": "bytes", "latin1": str(text), **others} if not others:
            return text.encode("latin-1")
        case {"kind": "float", "text": str(text), **others} if not others:
            return float(text)
    return data


@cache
def encoder(*omit: str) -> Callable[[object], str]:
    default = partial(members, frozenset(omit))
    return json.JSONEncoder(default=default, check_circular=False).encode


def dumps(api: Api) -> str:
    """One declaration a line, so that a text diff of two snapshots is readable."""
    encode = encoder()

    def lines(value: object) -> str:
        if isinstance(value, tuple) and value and isinstance(value[0], Node):
            return "[\n" + ",\n".join(f"    {encode(v)}" for v in value) + "\n  ]"
        return encode(value)

    data = {"format": FORMAT, **members(frozenset(), api)}
    body = ",\n".join(f'  "{key}": {lines(value)}' for key, value in data.items())
    return f"{{\n{body}\n}}\n"


def digest(value: object, *also_omit: str) -> str:
    """A hash of part of the IR that ignores where in the header things stand.

    Manifests store it, so it is part of their format and must never change.
    """
    text = encoder("location", "files", *also_omit)(value)
    return hashlib.sha256(text.encode()).hexdigest()


def load(path: Path) -> Api:
    try:
        return loads(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def loads(text: str | bytes, origin: str = "snapshot") -> Api:
    hint = "`cudnngen ir` writes a new one"
    try:
        data = json.loads(text, object_hook=from_members)
        found = data.pop("format", None) if isinstance(data, dict) else None
        if not isinstance(found, int):
            raise ValueError("it has no format number")
        if found != FORMAT:
            message = f"{origin} is in format {found}; this cudnngen reads {FORMAT}"
            raise InputError(message, "upgrade cudnngen")
        if unknown := data.keys() - API_DEFAULTS.keys():
            raise ValueError(f"Object contains unknown field `{min(unknown)}`")
        api = msgspec.convert(data, Api, builtin_types=[bytes])
        if problem := first_problem(api):
            raise ValueError(problem)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{origin} is not a usable snapshot: {error}", hint) from error
    return api
