"""The macros that say which release a header is from."""

import re

from cudnngen.ir import Api
from cudnngen.profiles import Profile, builtin_profiles, matches

VERSION = re.compile(r"(.*_)?VERSION(_(STRING|STR|NUMBER|NUM))?")
VERSION_PART = re.compile(r"(.*_)?(MAJOR|MINOR|PATCH|PATCHLEVEL|MICRO|BUILD)")


def version_macros(profile: Profile, api: Api) -> set[str]:
    globs = (*profile.version_macros, *profile.diff.versions)
    names = (each.name for each in api.constants)
    return {name for name in names if matches(name, globs) or is_version(api, name)}


def guard_macros(profile: Profile, old: Api, new: Api) -> set[str]:
    """The macros that code tests to tell releases apart."""
    if profile.diff.guards:
        return set(profile.diff.guards)
    # A header without a profile often wraps a known library, and tests its version.
    known = {name for each in builtin_profiles().values() for name in each.diff.guards}
    return known | version_macros(profile, old) | version_macros(profile, new)


def is_version(api: Api, name: str) -> bool:
    if part := VERSION_PART.fullmatch(name):  # ROW_MAJOR has no ROW_MINOR.
        return all(f"{part[1] or ''}{each}" in api.names for each in ("MAJOR", "MINOR"))
    return bool(VERSION.fullmatch(name))
