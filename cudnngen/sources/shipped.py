"""The snapshots of cuDNN releases that ship with cudnngen."""

from pathlib import Path

from cudnngen.resources import shipped
from cudnngen.sources.releases import PACKAGE, RELEASE, newest_match, numbers


def shipped_snapshot(version: str) -> Path:
    return shipped("headers") / "snapshots" / f"{PACKAGE}-{version}.json"


def shipped_versions() -> list[str]:
    pattern = shipped_snapshot("*")
    paths = pattern.parent.glob(pattern.name)
    return sorted((each.stem.partition("-")[2] for each in paths), key=numbers)


def shipped_release(wanted: str) -> str | None:
    """`9` and `latest` match none: only the index knows which release is the newest."""
    if not RELEASE.fullmatch(wanted) or "." not in wanted:
        return None
    return newest_match(wanted, shipped_versions())
