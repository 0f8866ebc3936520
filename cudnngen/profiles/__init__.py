"""Profiles: what is particular to one library and cannot be read from its C."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from fnmatch import translate
from functools import cache
from pathlib import Path

from cudnngen.ir import Function, Parameter
from cudnngen.resources import shipped
from cudnngen.tomlfile import Table

FORMAT = 1
# Tables that one stage alone reads, and checks, through `Profile.section`.
SECTIONS = ("shim", "diff", "roles", "trace", "upstream", "verify")


@dataclass(frozen=True, kw_only=True)
class Profile:
    """The default values are those for a header without a profile."""

    name: str | None = None
    title: str | None = None
    library: str | None = None
    headers: tuple[str, ...] = ()
    bind: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    proprietary: bool = False
    version_macros: tuple[str, ...] = ()
    version_function: str | None = None
    status_type: str | None = None
    wheels: tuple[str, ...] = ()
    device_parameters: tuple[str, ...] = ()
    sublibraries: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    source: Table = field(default=Table({}, ""), compare=False)
    folder: Path | None = field(default=None, compare=False)

    def is_device_memory(self, function: Function, parameter: Parameter) -> bool:
        return matches(f"{function.name}.{parameter.name}", self.device_parameters)

    def section(self, name: str) -> Table:
        """A table of the profile, or the file beside it that the key names."""
        if self.folder and isinstance(file := self.source.values.get(name), str):
            return Table.read(self.folder / file)
        return self.source.table(name)


def matches(name: str, globs: Iterable[str]) -> bool:
    return bool(pattern_of(tuple(globs)).match(name))


@cache
def pattern_of(globs: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, globs)) or "(?!)")


def read_profile(path: Path) -> Profile:
    table = Table.read(path)
    keys = {each.name for each in fields(Profile)} - {"source", "folder"}
    table.allow_only({"format", *keys, *SECTIONS})
    table.require_format(FORMAT)
    sublibraries = table.table("sublibraries")
    profile = Profile(
        name=table.text("name"),
        title=table.text("title"),
        library=table.text("library"),
        headers=table.texts("headers"),
        bind=table.texts("bind"),
        skip=table.texts("skip"),
        defines=table.texts("defines"),
        proprietary=table.flag("proprietary"),
        version_macros=table.texts("version_macros"),
        version_function=table.text("version_function"),
        status_type=table.text("status_type"),
        wheels=table.texts("wheels"),
        device_parameters=table.texts("device_parameters"),
        sublibraries={key: sublibraries.texts(key) for key in sublibraries.values},
        source=table,
        folder=path.parent,
    )
    # These are written into generated code, where they must not be able to act as code.
    stems = [stem for each in profile.sublibraries.values() for stem in each]
    for text in filter(None, [profile.title, profile.version_function, *stems]):
        if not re.fullmatch(r"\w[\w .+-]*", text, re.ASCII):
            raise table.error(f"{text!r} may hold only letters, digits and ' ._+-'")
    return profile


@cache
def builtin_profiles() -> Mapping[str, Profile]:
    paths = sorted(shipped("profiles").glob("*.toml"))
    return {path.stem: read_profile(path) for path in paths}


def profile_for_header(header: Path) -> Profile:
    names = (header.name, header.resolve().name)
    for profile in builtin_profiles().values():
        if any(matches(name, profile.headers) for name in names):
            return profile
    return Profile()


def profile_named(name: str | None) -> Profile:
    """The built-in profile that an `Api` names, else the empty one."""
    return builtin_profiles().get(name or "", Profile())
