"""TOML in which `##` starts an explanation, and `#` a line that is switched off."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import tomlkit

WIDTH = 100
Value: TypeAlias = "str | int | Sequence[Value] | Mapping[str, Value]"
Values: TypeAlias = Mapping[str, Value]

TOP = ""
ROLES = "roles"
STATUSES = "roles.statuses"
CONVENTIONS = "roles.conventions"
LIFETIMES = "roles.conventions.lifetimes"
VERBS = "roles.conventions.verbs"
DATA_TYPES = "roles.data_types"
REVIEW = "roles.review"
HAZARDS = "roles.hazards"
POINTER_MODES = "roles.pointer_modes"
PARAMETERS = "roles.parameters"  # Each entry is a table of its own.


class Blank(int):
    """A number that only the user knows. Its line is no TOML until that is put in."""


class Guess(NamedTuple):
    """Keys that are true together or not at all."""

    table: str
    evidence: str
    values: Values
    is_certain: bool = False  # It needs no review, and is switched on.


def explanation(text: str) -> list[str]:
    """No character of a file's name or of a macro's value can end the comment."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    lines = textwrap.wrap(printable, WIDTH - 3, break_long_words=False)
    return [f"## {each}" for each in lines]


def switched_off(lines: Iterable[str]) -> list[str]:
    return [f"# {each}" for each in lines]


def assignments(values: Values) -> Iterator[str]:
    for key, value in values.items():
        line = f"{key} = {spelled(value)}"
        if len(line) <= WIDTH - 2 or not isinstance(value, list | tuple):
            yield line
        else:
            yield f"{key} = ["
            yield from (f"    {spelled(each)}," for each in value)
            yield "]"


def spelled(value: Value) -> str:
    if isinstance(value, Blank):
        return "N"
    if isinstance(value, str | int):
        return tomlkit.item(value).as_string()
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{k} = {spelled(v)}' for k, v in value.items())} }}"
    return f"[{', '.join(map(spelled, value))}]"


def some(names: Iterable[str], most: int = 3) -> str:
    """Such as "a, b and 3 more"."""
    *others, last = dict.fromkeys(names)
    if len(others) > most:
        others, last = others[:most], f"{len(others) + 1 - most} more"
    return f"{', '.join(others)} and {last}" if others else last
