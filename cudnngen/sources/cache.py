"""The cache of downloaded headers. Runs can share it, and checksums reveal damage."""

import json
import os
import tempfile
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from cudnngen.errors import InputError
from cudnngen.resources import cache_folder

CHECKSUMS = "checksums.json"


def cached_versions(package: str) -> list[str]:
    return [
        path.parent.name for path in cache_folder().glob(f"{package}/*/{CHECKSUMS}")
    ]


def cached(package: str, version: str, fill: Callable[[Path, Path], None]) -> Path:
    """A cache entry. If it is new, `fill(entry, scratch)` writes it first."""
    entry = cache_folder() / package / version
    try:
        if not entry.exists():
            create(entry, fill)
    except OSError as error:
        raise InputError(
            f"cannot write to the cache, {entry.parent}: {error.strerror}",
            "CUDNNGEN_CACHE chooses another folder",
        ) from error
    try:
        intact = json.loads((entry / CHECKSUMS).read_bytes()) == checksums(entry)
    except (OSError, ValueError):
        intact = False
    if not intact:
        raise InputError(
            f"the cached copy of {package} {version} is damaged",
            f"delete {entry}, and it will be downloaded again",
        )
    return entry


def create(entry: Path, fill: Callable[[Path, Path], None]) -> None:
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=entry.parent) as scratch:
        staged = Path(scratch, "entry")
        staged.mkdir()
        fill(staged, Path(scratch))
        (staged / CHECKSUMS).write_text(json.dumps(checksums(staged)), "utf-8")
        try:
            os.rename(staged, entry)
        except OSError:
            if not entry.exists():  # If it does, another run has just made it.
                raise


def checksums(entry: Path) -> dict[str, str]:
    files = (path for path in entry.rglob("*") if path.is_file())
    return {
        file.relative_to(entry).as_posix(): sha256(file.read_bytes()).hexdigest()
        for file in files
        if file.name != CHECKSUMS
    }
