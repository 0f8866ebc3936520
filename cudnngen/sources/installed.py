"""Headers that are already on this machine."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path


def site_folders() -> Iterator[Path]:
    yield from (Path(entry) for entry in sys.path if entry)
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if prefix := os.environ.get(variable):
            yield from sorted(Path(prefix).glob("lib/python3*/site-packages"))
            yield Path(prefix, "Lib", "site-packages")


def installed_wheels(distribution: str) -> Iterator[tuple[str, Path]]:
    """The version and the site folder of each installed copy of a wheel."""
    stem = distribution.replace("-", "_")
    for site in site_folders():
        for record in sorted(site.glob(f"{stem}-*.dist-info")):
            yield record.stem.removeprefix(f"{stem}-"), site


def include_folders(library: str, in_wheel: str) -> Iterator[Path]:
    """In the order in which the generated bindings look for the library."""
    stem = library.upper().replace("-", "_")
    if chosen := os.environ.get(f"{stem}_INCLUDE_DIR"):
        yield Path(chosen)
    yield from (site / in_wheel for site in site_folders())
    for variable in ("CONDA_PREFIX", f"{stem}_PATH", "CUDA_PATH", "CUDA_HOME"):
        if prefix := os.environ.get(variable):
            yield from (Path(prefix, "include"), Path(prefix, "Library", "include"))
    yield Path("/usr/include")
    yield from sorted(Path("/usr/include").glob("*-linux-gnu"))
    yield from (Path("/usr/local/include"), Path("/usr/local/cuda/include"))
