"""From a side as the user names it to an API."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from cudnngen.errors import InputError, note
from cudnngen.sources import Loaded, Source, load
from cudnngen.sources.installed import HEADER
from cudnngen.sources.releases import RELEASE
from cudnngen.sources.shipped import shipped_release, shipped_snapshot

CUTLASS = "cutlass:"
CUTLASS_HEADER = "tools/library/include/cutlass/library/library.h"  # In a checkout.


@dataclass(frozen=True)
class Side:
    label: str
    loaded: Loaded

    @property
    def header_files(self) -> list[Path]:
        header = self.loaded.original or self.loaded.header
        files = self.loaded.api.files
        return [header.path.with_name(each) for each in files] if header else []


def load_side(given: str, options: Source | None = None) -> Side:
    """`options.header` is the header to read where the side is a folder."""
    return read(source_of(given, options or Source()), given)


def load_release(version: str) -> Side:
    return read(release_source(version, Source()), version)


def read(source: Source, given: str) -> Side:
    # Without comments, so that a header and any snapshot of it give the same diff.
    loaded = load(source, docs=False)
    version = ".".join(map(str, loaded.api.version))
    if loaded.profile.title and version:
        return Side(f"{loaded.profile.title} {version}", loaded)
    return Side(given, loaded)


def source_of(given: str, options: Source) -> Source:
    path, plain = Path(given), replace(options, header=None)
    if not given:
        raise InputError("a side is empty", "give a header, a snapshot or a release")
    if given.startswith(CUTLASS):
        version = given.removeprefix(CUTLASS)
        return replace(plain, cutlass=version, language=None, kernels=kernels_of(plain))
    if RELEASE.fullmatch(given):
        if not path.exists():
            return release_source(given, plain)
        note(f"note: reading {given} as the path ./{given}, not as a release")
    if (path / CUTLASS_HEADER).is_file() and not options.header:
        return replace(options, header=path / CUTLASS_HEADER, language="c++")
    if path.is_dir():
        header = main_header(path, options.header)
        folders = (header.parent, *options.include_dir)
        return replace(options, header=header, include_dir=folders)
    if is_snapshot(path):
        return snapshot_source(path, plain)
    if not (path.exists() or path.suffix[1:].isalpha()):
        hint = "a release is written as 9.19, 8.9.7, 9.19.0.56 or latest"
        raise InputError(f"{given} is no file, folder or release", hint)
    return replace(plain, header=path)


def kernels_of(options: Source) -> Path:
    """None, unless asked for: an older release need not compile the default ones."""
    return options.kernels or Path(os.devnull)


def release_source(wanted: str, options: Source) -> Source:
    version = shipped_release(wanted)
    # With these the header reads differently than it did for the snapshot.
    if version is None or options.define or options.bind or options.triple:
        return replace(options, cudnn=version or wanted, include_dir=(), include=())
    return snapshot_source(shipped_snapshot(version), options)


def snapshot_source(path: Path, options: Source) -> Source:
    return Source(snapshot=path, skip=options.skip, profile=options.profile)


def is_snapshot(path: Path) -> bool:
    if path.suffix == ".json" or not path.is_file():
        return path.suffix == ".json"
    return path.read_text("utf-8-sig", errors="replace").lstrip().startswith("{")


def main_header(folder: Path, chosen: Path | None) -> Path:
    for each in (folder, folder / "include"):
        if (each / (chosen or HEADER)).is_file():
            return each / (chosen or HEADER)
    headers = [*folder.glob("*.h"), *folder.glob("include/*.h")]
    if chosen or not headers:
        raise InputError(f"{folder} holds no {chosen or 'header'}")
    if len(headers) > 1:
        raise InputError(
            f"{folder} holds {len(headers)} headers, and none is {HEADER}",
            "--header NAME says which to read",
        )
    return headers[0]
