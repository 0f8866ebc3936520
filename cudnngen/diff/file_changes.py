"""The headers and sub-libraries that come and go between two releases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from cudnngen import ir
from cudnngen.diff import effects
from cudnngen.diff.changes import Change, Detail
from cudnngen.profiles import Profile
from cudnngen.profiles.sections import Files
from cudnngen.sources.releases import numbers

ADDED = (Detail("", effects.HARMLESS),)


def file_changes(
    old: ir.Api, new: ir.Api, profile: Profile, new_files: Sequence[Path]
) -> Iterator[Change]:
    """`new_files` are the new side's headers on disk, if it was read from there."""
    if "c++" in (old.language, new.language):  # Its files are those of our shim.
        return
    before, after = headers_of(old, profile), headers_of(new, profile)
    for name, original in before.items():
        # A header may still be there, although nothing includes it any more.
        is_on_disk = any((each.parent / name).is_file() for each in new_files)
        if name not in (*after, *new.files) and not is_on_disk:
            details = (Detail("", effects.C_SOURCE),)
            successor = header_successor(original, old, new)
            yield Change(name, "header", "removed", details, replacement=successor)
    for name, original in after.items():
        if name == original and name not in (*before, *old.files):
            yield Change(name, "header", "added", ADDED)
    yield from sublibrary_changes(old, new, profile)


def sublibrary_changes(old: ir.Api, new: ir.Api, profile: Profile) -> Iterator[Change]:
    before, after = libraries_of(old, profile), libraries_of(new, profile)
    successors = {
        name: (header_successor(f"{name}.h", old, new) or "").removesuffix(".h")
        for name in before
        if name not in after
    }
    for name, successor in successors.items():
        details = (Detail("", effects.EVERYTHING),)
        replacement = successor if successor in after else None
        yield Change(name, "library", "removed", details, replacement=replacement)
    for name in after:
        if name not in before:
            yield Change(name, "library", "added", ADDED)


def headers_of(api: ir.Api, profile: Profile) -> dict[str, str]:
    """Each header that a release has besides its main one, and what it is a copy of."""
    listed = (name for each in listed_files(api, profile) for name in each.headers)
    names = [*api.files[:-1], *listed]
    found = {name: name for name in names}
    if (copy := profile.diff.header_copy) and api.version:
        for name in (*names, *api.files[-1:]):
            named = copy.replace("{stem}", PurePosixPath(name).stem)
            found[named.replace("{major}", str(api.version[0]))] = name
    return found


def libraries_of(api: ir.Api, profile: Profile) -> list[str]:
    major = str(api.version[0]) if api.version else ""
    listed = (name for each in listed_files(api, profile) for name in each.libraries)
    return [*profile.sublibraries.get(major, ()), *listed]


def listed_files(api: ir.Api, profile: Profile) -> Iterator[Files]:
    for each in profile.diff.files:
        has_begun = not each.since or api.version >= numbers(each.since)
        if has_begun and not (each.until and api.version >= numbers(each.until)):
            yield each


def header_successor(header: str, old: ir.Api, new: ir.Api) -> str | None:
    """The header that now has most of its declarations."""
    if header in new.files:
        return header
    names = (
        e.name for e in old.declarations if e.location and e.location.file == header
    )
    moved = (new.by_name[name].location for name in names if name in new.by_name)
    homes = Counter(each.file for each in moved if each and each.file in new.files)
    return homes.most_common(1)[0][0] if homes else None
