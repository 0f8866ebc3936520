"""Changing many files, all or none."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from itertools import takewhile
from pathlib import Path
from typing import TypeAlias

from cudnngen.errors import InputError

Changes: TypeAlias = Mapping[Path, str | None]  # None removes the file.


def commit(changes: Changes) -> None:
    """Write every new file beside its place first, then swap them in."""
    path = Path()
    try:
        with ExitStack() as undo:
            for path, text in changes.items():
                if text is not None:
                    stage(path, text, undo)
            for path, text in changes.items():
                if path.exists():
                    os.replace(path, beside(path, "old"))
                    undo.callback(os.replace, beside(path, "old"), path)
                if text is not None:
                    os.replace(beside(path, "new"), path)
                    undo.callback(path.unlink)
            undo.pop_all()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    except UnicodeEncodeError as error:
        message = f"cannot write {path}: it would hold a file name that is not UTF-8"
        raise InputError(message, "rename that file or folder") from error
    for path in changes:
        with suppress(OSError):
            beside(path, "old").unlink()


def beside(path: Path, purpose: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{purpose}")


def stage(path: Path, text: str, undo: ExitStack) -> None:
    missing = takewhile(lambda each: not each.is_dir(), path.parents)
    for folder in reversed(list(missing)):
        if not folder.is_dir():
            folder.mkdir()
            undo.callback(folder.rmdir)
    staged = beside(path, "new")
    with staged.open("w", encoding="utf-8", newline="") as file:
        undo.callback(staged.unlink, missing_ok=True)
        file.write(text)
    if path.exists():
        staged.chmod(path.stat().st_mode)
