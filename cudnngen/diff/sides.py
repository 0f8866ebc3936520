"""From a side as the user names it to an API."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from cudnngen.errors import InputError, note
from cudnngen.profiles import profile_named
from cudnngen.sources import Loaded, Release, Source
from cudnngen.sources.libraries import builtin_libraries
from cudnngen.sources.loading import load_quietly
from cudnngen.sources.releases import NAMED, VERSION
from cudnngen.sources.shipped import shipped_release, shipped_snapshot


@dataclass(frozen=True)
class Side:
    label: str
    loaded: Loaded

    @property
    def header_files(self) -> list[Path]:
        header = self.loaded.original or self.loaded.header
        api = self.loaded.api
        if header and self.loaded.original:
            return [header.path.with_name(each) for each in api.files]
        return list(api.paths)


def load_side(given: str, options: Source | None = None) -> Side:
    """`options.header` is the header to read where the side is a folder."""
    return read(source_of(given, options or Source()), given)


def load_release(release: Release, options: Source | None = None) -> Side:
    return read(release_source(release, options or Source()), str(release))


def read(source: Source, given: str) -> Side:
    # Comments are left out, so that a header and its snapshot give the same diff.
    loaded = load_quietly(source, docs=False)
    version = ".".join(map(str, loaded.api.version))
    if loaded.profile.title and version:
        return Side(f"{loaded.profile.title} {version}", loaded)
    return Side(given, loaded)


def source_of(given: str, options: Source) -> Source:
    path, plain = Path(given), replace(options, header=None)
    if not given:
        raise InputError("a side is empty", "give a header, a snapshot or a release")
    if VERSION.fullmatch(given) or NAMED.fullmatch(given):
        if not path.exists():
            return release_source(Release.of_argument(given), plain)
        note(f"note: reading {given} as the path ./{given}, not as a release")
    if path.is_dir():
        for library in builtin_libraries() if not options.header else ():
            if library.profile.is_cpp and (path / library.header).is_file():
                return replace(options, header=path / library.header, language="c++")
        header = main_header(path, options)
        folders = (header.parent, *options.include_dir)
        return replace(options, header=header, include_dir=folders)
    if is_snapshot(path):
        return snapshot_source(path, plain)
    if not (path.exists() or path.suffix[1:].isalpha()):
        hint = "a release is written as 9.19, 8.9.7.29, latest or NAME:VERSION"
        raise InputError(f"{given} is no file, folder or release", hint)
    return replace(plain, header=path)


def release_source(wanted: Release, options: Source) -> Source:
    if profile_named(wanted.library).is_cpp:
        # No kernels unless asked for: an old release may not compile the default ones.
        kernels = options.kernels or Path(os.devnull)
        return replace(options, release=wanted, language=None, kernels=kernels)
    found = shipped_release(wanted)
    # These options would make the header differ from its snapshot.
    if found is None or options.define or options.bind or options.triple:
        return replace(options, release=found or wanted, include_dir=(), include=())
    return snapshot_source(shipped_snapshot(found.version, found.library), options)


def snapshot_source(path: Path, options: Source) -> Source:
    return Source(snapshot=path, skip=options.skip, profile=options.profile)


def is_snapshot(path: Path) -> bool:
    if path.suffix == ".json" or not path.is_file():
        return path.suffix == ".json"
    return path.read_text("utf-8-sig", errors="replace").lstrip().startswith("{")


def main_header(folder: Path, options: Source) -> Path:
    chosen = options.header
    wanted = chosen or options.library(options.own_profile()).header
    for each in (folder, folder / "include"):
        if (each / wanted).is_file():
            return each / wanted
    headers = [*folder.glob("*.h"), *folder.glob("include/*.h")]
    if chosen or not headers:
        raise InputError(f"{folder} holds no {chosen or 'header'}")
    if len(headers) > 1:
        raise InputError(
            f"{folder} holds {len(headers)} headers, and none is {wanted}",
            "--header NAME says which to read",
        )
    return headers[0]
