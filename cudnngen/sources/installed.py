"""Headers that are already on this machine."""

import os
import sys
from collections.abc import Iterator, Sequence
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


def copy_installed(
    distribution: str, version: str, root: str, folders: Sequence[str], into: Path
) -> bool:
    """Copy what an installed wheel put in `root`, or in some folders of that."""
    from importlib.metadata import distributions

    wanted = tuple(f"{root}/{each}/" for each in folders) or f"{root}/"
    for found in distributions(name=distribution, path=list(map(str, site_folders()))):
        files = [each for each in found.files or () if str(each).startswith(wanted)]
        if found.version == version and files:
            for file in files:
                copy = into / file.relative_to(root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(file.read_binary())
            return True
    return False


def include_folders(library: str, in_wheels: Sequence[str]) -> Iterator[Path]:
    """In the order in which the generated bindings look for the library."""
    stem = library.upper().replace("-", "_")
    if chosen := os.environ.get(f"{stem}_INCLUDE_DIR"):
        yield Path(chosen)
    yield from (site / root for site in site_folders() for root in in_wheels)
    for variable in ("CONDA_PREFIX", f"{stem}_PATH", "CUDA_PATH", "CUDA_HOME"):
        if prefix := os.environ.get(variable):
            yield from (Path(prefix, "include"), Path(prefix, "Library", "include"))
    yield Path("/usr/include")
    yield from sorted(Path("/usr/include").glob("*-linux-gnu"))
    yield from (Path("/usr/local/include"), Path("/usr/local/cuda/include"))
