"""Warnings about options and profile keys that name nothing, and so do nothing."""

from pathlib import Path

from cudnngen.errors import warn
from cudnngen.profiles.mentions import diff_mentions, listed, mentions, unmatched
from cudnngen.profiles.reading import is_builtin
from cudnngen.sources.loaded import Loaded
from cudnngen.sources.source import Source


def warn_of_unmatched(source: Source, *sides: Loaded) -> None:
    """`sides` is the one API that was read, or the two of a diff."""
    apis, profile = [each.api for each in sides], sides[-1].profile
    # A built-in profile covers many releases, so each of them lacks some of its names.
    is_own = source.profile is not None and not is_builtin(profile)
    for each in unmatched(listed("--skip", "declaration", *source.skip), apis):
        warn(str(each))
    key, globs = "--bind", source.bind
    if is_own and not globs:
        key, globs = f"{source.profile}: bind", profile.bind
    files = [Path(file) for api in apis for file in api.files]
    for glob in globs:
        if not any(file.match(Path(glob).name or "/") for file in files):
            warn(f"{key}: '{glob}' matches no file that the header includes")
    if not is_own:
        return
    if profile.version_macros and not any(api.version for api in apis):
        warn(f"{source.profile}: the header does not define all of its version_macros")
    named = [*mentions(profile), *(diff_mentions(profile) if len(sides) > 1 else ())]
    for each in unmatched(named, apis):
        warn(f"{source.profile}: {each}")
