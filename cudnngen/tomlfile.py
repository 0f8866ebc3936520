"""Reading the TOML files that users write, and the texts that those name."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cudnngen.errors import InputError


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text", "save it as UTF-8") from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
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
