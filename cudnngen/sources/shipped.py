"""The snapshots of releases that ship with cudnngen."""

from pathlib import Path

from cudnngen.profiles import DEFAULT_LIBRARY
from cudnngen.resources import shipped
from cudnngen.sources.releases import Release, numbers


def shipped_snapshot(version: str, library: str = DEFAULT_LIBRARY) -> Path:
    return shipped("headers") / "snapshots" / f"{library}-{version}.json"


def shipped_versions(library: str = DEFAULT_LIBRARY) -> list[str]:
    pattern = shipped_snapshot("[0-9]*", library)
    paths = pattern.parent.glob(pattern.name)
    return sorted((each.stem.rpartition("-")[2] for each in paths), key=numbers)


def shipped_release(wanted: Release) -> Release | None:
    """`9` and `latest` match none: only the index knows which release is the newest."""
    version = wanted.newest_of(shipped_versions(wanted.library))
    return (
        Release(wanted.library, version) if version and "." in wanted.version else None
    )
