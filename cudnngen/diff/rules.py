"""What a diff needs to know that C does not say: the profile's `diff` table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from cudnngen import ir
from cudnngen.profiles import Profile, builtin_profiles, matches

VERSION = re.compile(r"(.*_)?VERSION(_(STRING|STR|NUMBER|NUM))?")
VERSION_PART = re.compile(r"(.*_)?(MAJOR|MINOR|PATCH|PATCHLEVEL|MICRO|BUILD)")


@dataclass(frozen=True)
class Advice:
    replacement: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Rules:
    versions: tuple[str, ...] = ()  # Globs of macros that follow the release.
    guards: tuple[str, ...] = ()  # Macros that code tests to tell releases apart.
    replacements: Mapping[str, Advice] = field(default_factory=dict)

    @staticmethod
    def of(profile: Profile) -> "Rules":
        section = profile.diff
        replacements = {
            name: Advice(entry.use, entry.note)
            for entry in section.replacements
            for name in entry.names
        }
        versions = (*profile.version_macros, *section.versions)
        return Rules(versions, section.guards, replacements)

    def version_macros(self, api: ir.Api) -> set[str]:
        return {
            each.name
            for each in api.constants
            if matches(each.name, self.versions) or looks_like_version(api, each.name)
        }

    def guard_macros(self, *apis: ir.Api) -> set[str]:
        if self.guards:
            return set(self.guards)
        # A header without a profile often wraps a library that has one, and follows it.
        known = (Rules.of(each).guards for each in builtin_profiles().values())
        return set[str]().union(*known, *map(self.version_macros, apis))


def looks_like_version(api: ir.Api, name: str) -> bool:
    if part := VERSION_PART.fullmatch(name):  # ROW_MAJOR has no ROW_MINOR.
        return all(f"{part[1] or ''}{each}" in api.names for each in ("MAJOR", "MINOR"))
    return bool(VERSION.fullmatch(name))
