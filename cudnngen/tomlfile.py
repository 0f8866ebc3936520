"""Reading the TOML files that users write, with errors that name the key."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cudnngen.errors import InputError
from cudnngen.schema import Schema, Texts, decode

__all__ = ["Schema", "Table", "Texts", "decode", "format_of", "read_toml"]


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text", "save it as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from error


def format_of(data: Mapping[str, Any], known: Sequence[int], path: Path) -> int:
    """Call this before decoding, because a later format may have other keys."""
    found = data.get("format")
    if found is None:
        raise InputError(f"{path}: 'format = {known[-1]}' is missing")
    if found not in known:
        readable = " or ".join(map(str, known))
        raise InputError(
            f"{path}: this cudnngen reads format {readable}, not {found!r}"
        )
    return int(found)


@dataclass(frozen=True)
class Table:
    values: Mapping[str, Any]
    place: str

    @staticmethod
    def read(path: Path) -> "Table":
        return Table(read_toml(path), str(path))

    def error(self, message: str, hint: str | None = None) -> InputError:
        return InputError(f"{self.place}: {message}", hint)

    def require_format(self, supported: int) -> None:
        found = self.values.get("format")
        if found is None:
            raise self.error(f"'format = {supported}' is missing")
        if found != supported:
            raise self.error(f"this cudnngen reads format {supported}, not {found!r}")

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                known = ", ".join(sorted(keys))
                raise self.error(f"unknown key '{key}'", f"the keys are {known}")

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if value is None or isinstance(value, str):
            return value
        raise self.error(f"'{key}' must be a string, in quotes")

    def flag(self, key: str) -> bool:
        value = self.values.get(key, False)
        if isinstance(value, bool):
            return value
        raise self.error(f"'{key}' must be true or false")

    def texts(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        values = value if isinstance(value, list) else [value]
        if all(isinstance(each, str) for each in values):
            return tuple(values)
        raise self.error(f"'{key}' must be a list of strings")

    def table(self, key: str) -> "Table":
        value = self.values.get(key, {})
        if isinstance(value, dict):
            return Table(value, f"{self.place}: [{key}]")
        raise self.error(f"'{key}' must be a table")

    def tables(self, key: str) -> list["Table"]:
        value = self.values.get(key, [])
        if isinstance(value, list) and all(isinstance(each, dict) for each in value):
            return [
                Table(each, f"{self.place}: [[{key}]] {number}")
                for number, each in enumerate(value, 1)
            ]
        raise self.error(f"'{key}' must be written as [[{key}]] tables")
