"""A file that the user names for a command to write."""

from collections.abc import Callable
from pathlib import Path

from cudnngen.errors import InputError

STANDARD_OUTPUT = (Path("-"), Path("/dev/stdout"))


def check_replaceable(
    path: Path, kind: str, is_of_kind: Callable[[Path], bool], option: str
) -> None:
    """Refuse to overwrite another kind of file, so that a typo costs none."""
    if not path.exists():
        return
    if not path.is_file():
        hint = f"{option} names the file to write"
        raise InputError(f"{path} is not a regular file", hint)
    if path.stat().st_size and not is_of_kind(path):
        raise InputError(f"{path} exists and is not {kind}", f"choose another {option}")
