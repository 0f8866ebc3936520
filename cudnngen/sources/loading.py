"""Reading the API that the SOURCE options name."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from cudnngen.errors import InputError, warn
from cudnngen.ir import Api, snapshot
from cudnngen.ir.validation import LIBRARY_NAME, PACKAGE_NAME
from cudnngen.parse import Header, parse
from cudnngen.profiles import Profile, matches, profile_named
from cudnngen.sources.loaded import Loaded
from cudnngen.sources.locating import locate
from cudnngen.sources.source import Source


def load(
    source: Source, *, docs: bool = True, meanwhile: Callable[[], object] = object
) -> Loaded:
    profile = source.own_profile()
    source.check(profile)
    if source.is_cpp:
        from cudnngen.sources.cpp_loading import load_cpp

        loaded = load_cpp(source, profile, docs)
        api = renamed(loaded.api, loaded.profile, source)
        # Each set of bindings builds a library of its own, which is not CUTLASS's.
        library = f"{api.name}_shim" if source.lib is None else api.library
        return replace(loaded, api=replace(api, library=library))
    if source.snapshot:
        api, header = snapshot.load(source.snapshot), None
        unwanted = [name for name in api.by_name if matches(name, source.skip)]
        api = (
            api.excluding(unwanted) if docs else api.excluding(unwanted).without_docs()
        )
        profile = profile or profile_named(api.profile)
    else:
        header = locate(source, profile)
        api, profile = parse(header, docs=docs, meanwhile=meanwhile), header.profile
        warn_of_slips(source, header, api)
    return Loaded(renamed(api, profile, source), profile, header)


def warn_of_slips(source: Source, header: Header, api: Api) -> None:
    """Options that name something which the header lacks, and so do nothing."""
    name, profile = header.path.name, header.profile
    for glob in source.bind:
        if not any(Path(file).match(Path(glob).name) for file in api.files):
            warn(f"--bind {glob} matches no file that {name} includes")
    if not source.profile:
        return
    if profile.version_macros and not api.version:
        warn(f"{source.profile}: {name} does not define all of its version_macros")
    if profile.status_type and profile.status_type not in api.by_name:
        warn(f"{source.profile}: {name} has no type {profile.status_type}")


def renamed(api: Api, profile: Profile, source: Source) -> Api:
    name = api.name if source.name is None else source.name
    if not PACKAGE_NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a package",
            "--name takes ASCII letters, digits, '_' and '-', and starts with a letter",
        )
    library = source.lib
    if library is None:
        # Where a profile names the library, --name renames only the bindings.
        library = api.library if profile.name or source.name is None else name
    if file := re.fullmatch(r"lib(.+?)\.(so[.\d]*|dylib)|(.+)\.dll", library):
        library = file[1] or file[3]
    if not LIBRARY_NAME.fullmatch(library):
        raise InputError(
            f"{library!r} is not a library's name",
            "--lib takes foo for libfoo.so; at run time, NAME_LIBRARY takes a path",
        )
    return replace(api, name=name, library=library)
