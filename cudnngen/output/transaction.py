"""Changing many files, all or none."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from itertools import takewhile
from pathlib import Path
from typing import TypeAlias

from cudnngen.errors import InputError
from cudnngen.signals import stops_deferred

Changes: TypeAlias = Mapping[Path, str | None]  # None removes the file.
WORKING_COPY = re.compile(r"\.(.+)\.\d+\.(?:new|old)")


def commit(changes: Changes) -> None:
    """Write every new file beside its place first, then swap them in, in order.

    A kill leaves each file whole, old or new. It also leaves working copies, and
    those of a later file are made sooner and removed later than an earlier one's.
    """
    with stops_deferred():
        swap_in(changes)
        remove_working_copies(changes)


def swap_in(changes: Changes) -> None:
    path = Path()
    try:
        with ExitStack() as undo:
            for path in reversed(list(changes)):
                stage(path, changes[path], undo)
            for path, text in changes.items():
                swap(path, text, undo)
            undo.pop_all()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    except UnicodeEncodeError as error:
        message = f"cannot write {path}: it would hold a file name that is not UTF-8"
        raise InputError(message, "rename that file or folder") from error


def beside(path: Path, purpose: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{purpose}")


def stage(path: Path, text: str | None, undo: ExitStack) -> None:
    missing = takewhile(lambda each: not each.is_dir(), path.parents)
    for folder in reversed(list(missing)):
        if not folder.is_dir():
            folder.mkdir()
            undo.callback(folder.rmdir)
    old, new = beside(path, "old"), beside(path, "new")
    if text is not None:
        with new.open("w", encoding="utf-8", newline="") as file:
            undo.callback(new.unlink, missing_ok=True)
            file.write(text)
    if path.exists():
        undo.callback(old.unlink, missing_ok=True)
        shutil.copy2(path, old)
        if text is not None:
            shutil.copymode(path, new)


def swap(path: Path, text: str | None, undo: ExitStack) -> None:
    existed = path.exists()
    if text is None:
        path.unlink(missing_ok=True)
    else:
        os.replace(beside(path, "new"), path)
    if existed:
        undo.callback(os.replace, beside(path, "old"), path)
    else:
        undo.callback(path.unlink, missing_ok=True)


def working_copies(paths: Iterable[Path]) -> list[Path]:
    """The copies that any run has left beside these files, in the files' order."""
    found: dict[Path, list[Path]] = {path: [] for path in paths}
    for folder in {path.parent for path in found}:
        for copy in folder.glob(".*"):
            if named := WORKING_COPY.fullmatch(copy.name):
                found.get(folder / named[1], []).append(copy)
    return [copy for copies in found.values() for copy in copies]


def remove_working_copies(paths: Iterable[Path]) -> None:
    for copy in working_copies(paths):
        with suppress(OSError):
            copy.unlink()
