"""What to call instead, as `cudnngen diff` would advise."""

from collections.abc import Collection, Iterable

from cudnngen import ir
from cudnngen.diff import Side, load_release
from cudnngen.diff.replacements import Adviser
from cudnngen.sources.releases import VERSION, Release
from cudnngen.sources.shipped import shipped_release


def replacements(side: Side, functions: Iterable[str]) -> dict[str, str]:
    """For each function, what this release has in its place, or "" if unknown."""
    available = {each.name: each for each in side.loaded.api.functions}
    adviser = Adviser(side.loaded.profile, available)
    found = {}
    for name in functions:
        advice = adviser.advise(available.get(name) or ir.Item(name=name))
        use = advice.replacement and f"use {advice.replacement}"
        found[name] = ": ".join(filter(None, [use, advice.note]))
    return found


def absent_from(side: Side, functions: Iterable[str]) -> dict[str, str]:
    names = side.loaded.api.names
    return replacements(side, (each for each in functions if each not in names))


def for_deprecated(release: str | None, functions: Collection[str]) -> dict[str, str]:
    """Uses only the snapshots that ship, so that a report never downloads."""
    minor = ".".join((release or "").split(".")[:2])
    if not (functions and VERSION.fullmatch(minor)):
        return {}
    found = shipped_release(Release.of_argument(minor))
    return replacements(load_release(found), functions) if found else {}
