"""Reading a profile from its file, and finding the built-in ones."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import asdict

from cudnngen.errors import InputError
from cudnngen.profiles.globs import matches
from cudnngen.profiles.profile import FORMATS, SECTIONS, Profile, ProfileKeys
from cudnngen.profiles.roles_format1 import migrated_roles
from cudnngen.resources import shipped
from cudnngen.schema import Schema, Texts, decode
from cudnngen.tomlfile import format_of, read_toml

DEFAULT_LIBRARY = "cudnn"  # The one that a command reads when it is given no source.
NEWER_SECTIONS = ("graph", "releases")  # No stored profile of format 1 has these.


def read_profile(path: Path) -> Profile:
    data = read_toml(path)
    data["format"] = format_of(data, FORMATS, path)
    faults = {}
    for key in [each for each in SECTIONS if each in data]:
        try:
            if section := read_section(key, data.pop(key), data["format"], path):
                data[key] = section
        except InputError as error:
            if data["format"] > 1 or key in NEWER_SECTIONS:
                raise
            faults[key] = error
    return Profile(**asdict(decode(data, ProfileKeys, path)), path=path, faults=faults)


def read_section(key: str, table: Any, format_: int, place: Path) -> Schema | None:
    within = [key]
    if isinstance(table, str):
        place, within = place.parent / table, []
        table = read_toml(place)
    if table == {}:
        return None
    if key == "roles" and format_ == 1:
        return migrated_roles(table, place, *within)
    return decode(table, SECTIONS[key], place, *within)


@cache
def builtin_paths() -> Mapping[str, Path]:
    return {path.stem: path for path in sorted(shipped("profiles").glob("*.toml"))}


@cache
def profile_named(name: str | None) -> Profile:
    """The built-in profile of that name, else the empty one."""
    path = builtin_paths().get(name or "")
    return read_profile(path) if path else Profile()


def builtin_profiles() -> Mapping[str, Profile]:
    return {name: profile_named(name) for name in builtin_paths()}


def is_builtin(profile: Profile) -> bool:
    return profile.path in builtin_paths().values()


class Claims(NamedTuple):
    """The headers that a built-in profile knows by name."""

    selecting: Texts
    suggesting: Texts
    main: str | None


@cache
def builtin_claims() -> Mapping[str, Claims]:
    """Decoding all of a profile takes much longer."""
    claims = {}
    for name, path in builtin_paths().items():
        data = read_toml(path)
        claims[name] = Claims(
            selecting=decode(data.get("headers", []), Texts, path),
            suggesting=decode(data.get("suggest_for", []), Texts, path),
            main=data.get("releases", {}).get("header"),
        )
    return claims


def library_of(file_name: str) -> str | None:
    """The name of the built-in profile that claims a header."""
    claims = builtin_claims().items()
    return next((name for name, of in claims if matches(file_name, of.selecting)), None)


def suggested_profile(file_name: str) -> str | None:
    """A built-in profile that suits a header, but that the user must ask for."""
    claims = builtin_claims().items()
    return next(
        (name for name, of in claims if matches(file_name, of.suggesting)), None
    )


def profile_for_header(header: Path) -> Profile:
    return profile_named(library_of(header.name) or library_of(header.resolve().name))


def profile_file(given: Path, folder: Path = Path()) -> Path:
    """What `--profile` names: a file in `folder`, else a built-in profile."""
    path = folder / given
    return path if path.is_file() else builtin_paths().get(str(given), path)


def chosen_profile(given: Path) -> Profile:
    path = profile_file(given)
    if not (path.exists() or path.suffix):
        hint = f"the built-in profiles are {', '.join(builtin_paths())}"
        raise InputError(f"{given} is neither a file nor a built-in profile", hint)
    return read_profile(path)
