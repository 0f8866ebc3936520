"""Decoding what users store into typed objects, with errors that name the key.

msgspec decodes. Its errors leave out dictionary keys and speak of JSON's types, so
after a failure `Entry` walks down to the value at fault and describes it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from cudnngen.errors import InputError

Decoded = TypeVar("Decoded")


class Schema(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table whose keys are this class's fields.

    To refuse a combination of keys, raise a `ValueError` in `__post_init__`.
    """


class Texts(tuple[str, ...]):
    """A list of strings. One string may be written without the brackets."""


def text_like(pattern: str, description: str) -> msgspec.Meta:
    """For `Annotated[str, ...]`. The description follows "must be" in an error."""
    return msgspec.Meta(pattern=rf"(?a)\A(?:{pattern})\Z", description=description)


def decode(data: object, kind: type[Decoded], place: object, *path: str) -> Decoded:
    """`place` is the file, and `path` the keys that lead to `data` within it."""
    try:
        return convert(data, kind)
    except msgspec.ValidationError as error:
        raise Entry(data, kind, str(place), path).error(error) from error


def convert(data: object, kind: type[Decoded]) -> Decoded:
    def texts(wanted: type, value: object) -> object:
        listed = [value] if isinstance(value, str) else value
        return wanted(msgspec.convert(listed, list[str]))

    return msgspec.convert(data, kind, dec_hook=texts)


@dataclass(frozen=True)
class Entry:
    """A value in a file, and the type that it should have."""

    value: Any
    kind: Any
    place: str
    path: tuple[str | int, ...]  # Keys, and positions in lists counted from 1.

    def error(self, refusal: msgspec.ValidationError) -> InputError:
        for part in self.parts():
            try:
                convert(part.value, part.kind)
            except msgspec.ValidationError as inner:
                return part.error(inner)
        if isinstance(refusal.__cause__, ValueError) and isinstance(self.value, dict):
            return self.fault(str(refusal.__cause__))
        wanted = f"must be {description(self.kind)}"
        if is_table_list(self.kind):
            wanted = f"must be written as [[{self.path[-1]}]] tables"
        if not isinstance(self.value, dict | list):
            wanted += f", not {self.value!r}"
        if not self.path or isinstance(self.path[-1], int):
            return self.fault(f"it {wanted}")
        table = Entry(None, None, self.place, self.path[:-1])
        return table.fault(f"'{self.path[-1]}' {wanted}")

    def parts(self) -> Iterator["Entry"]:
        """The values inside this one. Raises if a key is unknown or missing."""
        for kind in alternatives(self.kind):
            inner: Mapping[Any, Any] = {}
            if isinstance(self.value, dict) and is_table(kind):
                inner, kinds = self.value, self.kinds_by_key(kind)
            elif isinstance(self.value, list) and get_origin(kind) in (list, tuple):
                inner = dict(enumerate(self.value, 1))
                kinds = dict.fromkeys(inner, get_args(kind)[0])
            for key, value in inner.items():
                yield Entry(value, kinds[key], self.place, (*self.path, key))

    def kinds_by_key(self, table: Any) -> dict[Any, Any]:
        required = []
        if get_origin(table):
            key, value = get_args(table)
            keys = get_args(key) if get_origin(key) is Literal else self.value
            kinds = dict.fromkeys(keys, value)
        else:
            fields = msgspec.structs.fields(table)
            kinds = {each.encode_name: each.type for each in fields}
            required = [each.encode_name for each in fields if each.required]
        for key in self.value:
            if key not in kinds:
                known = ", ".join(sorted(kinds))
                raise self.fault(f"unknown key '{key}'", f"the keys are {known}")
        for key in required:
            if key not in self.value:
                raise self.fault(f"'{key}' is missing")
        return kinds

    def fault(self, message: str, hint: str | None = None) -> InputError:
        return InputError(f"{location(self.place, *self.path)}: {message}", hint)


def location(place: object, *path: str | int) -> str:
    """Such as `lib.toml: [trace.hooks]`, or `cudnngen.toml: [[bindings]] 2`."""
    parts, keys = [str(place)], []
    for step in path:
        if isinstance(step, str):
            keys.append(step)
        else:
            parts.append(f"[[{'.'.join(keys)}]] {step}")
            keys = []
    return ": ".join([*parts, f"[{'.'.join(keys)}]"] if keys else parts)


def alternatives(kind: Any) -> list[Any]:
    if get_origin(kind) in (Union, UnionType):
        return [each for each in get_args(kind) if each is not NoneType]
    return [kind]


def is_table(kind: Any) -> bool:
    if origin := get_origin(kind):
        return origin in (dict, Mapping)
    return isinstance(kind, type) and issubclass(kind, msgspec.Struct)


def is_table_list(kind: Any) -> bool:
    return get_origin(kind) in (list, tuple) and is_table(get_args(kind)[0])


DESCRIPTIONS = {
    str: "a string, in quotes",
    bool: "true or false",
    int: "a whole number",
    Texts: "a list of strings",
}


def description(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(map(description, alternatives(kind)))
    if origin is Annotated:
        return arguments[1].description or description(arguments[0])
    if origin is Literal:
        return f"one of {', '.join(map(str, arguments))}"
    if origin in (list, tuple):
        return "a list"
    return "a table" if is_table(kind) else DESCRIPTIONS.get(kind, f"a {kind.__name__}")
