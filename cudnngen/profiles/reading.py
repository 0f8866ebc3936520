"""Reading a profile from its file, and finding the built-in ones."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from msgspec.structs import asdict

from cudnngen.profiles.globs import matches
from cudnngen.profiles.profile import FORMATS, SECTIONS, Profile, ProfileKeys
from cudnngen.resources import shipped
from cudnngen.schema import decode
from cudnngen.tomlfile import format_of, read_toml


def read_profile(path: Path) -> Profile:
    data = read_toml(path)
    data["format"] = format_of(data, FORMATS, path)
    for key, kind in SECTIONS.items():
        section, place, within = data.pop(key, {}), path, [key]
        if isinstance(section, str):
            place, within = path.parent / section, []
            section = read_toml(place)
        if section != {}:
            data[key] = decode(section, kind, place, *within)
    return Profile(**asdict(decode(data, ProfileKeys, path)), path=path)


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
