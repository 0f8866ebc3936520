"""Warnings about options and profile keys that name nothing, and so do nothing."""

from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from cudnngen.errors import warn
from cudnngen.ir import Api
from cudnngen.profiles.mentions import diff_mentions, listed, mentions, unmatched
from cudnngen.profiles.reading import is_builtin
from cudnngen.sources.loaded import Loaded
from cudnngen.sources.source import Source

NO_FILE = "matches no file that the header includes"


def warn_of_unmatched(source: Source, *sides: Loaded) -> None:
    """`sides` is the one API that was read, or the two of a diff."""
    apis, profile = [each.api for each in sides], sides[-1].profile
    # A built-in profile covers many releases, so each of them lacks some of its names.
    is_own = source.profile is not None and not is_builtin(profile)
    for each in unmatched(listed("--skip", "declaration", *source.skip), apis):
        warn(str(each))
    for glob in unmatched_files(source.bind, apis):
        warn(f"--bind {glob} {NO_FILE}")
    if (
        source.profile
        and profile.version_macros
        and not any(api.version for api in apis)
    ):
        warn(f"{source.profile}: the header does not define all of its version_macros")
    if not is_own:
        return
    for glob in unmatched_files(() if source.bind else profile.bind, apis):
        warn(f"{source.profile}: bind: '{glob}' {NO_FILE}")
    named = [*mentions(profile), *(diff_mentions(profile) if len(sides) > 1 else ())]
    from cudnngen.roles.find import misfits  # Only a user's own profile pays for this.

    for slip in (*unmatched(named, apis), *misfits(apis[-1], profile)):
        warn(f"{source.profile}: {slip}")


def unmatched_files(globs: Sequence[str], apis: Sequence[Api]) -> list[str]:
    """An `Api` has only the names of its files, so a glob's folders are ignored."""
    files = [file for api in apis for file in api.files]
    return [g for g in globs if not any(fnmatch(file, Path(g).name) for file in files)]
