"""Reading the API that the SOURCE options name."""

import re
from collections.abc import Callable
from dataclasses import replace

from cudnngen.errors import InputError, note
from cudnngen.ir import Api, snapshot
from cudnngen.ir.validation import LIBRARY_NAME, PACKAGE_NAME
from cudnngen.parse import Header, parse
from cudnngen.profiles import Profile, matches, profile_named
from cudnngen.profiles.reading import suggested_profile
from cudnngen.sources.loaded import Loaded
from cudnngen.sources.locating import locate
from cudnngen.sources.source import Source
from cudnngen.sources.unmatched import warn_of_unmatched


def load(
    source: Source,
    *,
    docs: bool = True,
    meanwhile: Callable[[], object] = object,
    imported: frozenset[str] = frozenset(),
) -> Loaded:
    """`meanwhile` is called while another process parses the header.

    `imported` is as in `Header`.
    """
    loaded = load_quietly(source, docs=docs, meanwhile=meanwhile, imported=imported)
    warn_of_unmatched(source, loaded)
    if loaded.header and (hint := profile_hint(loaded.header)):
        note(f"hint: {hint}")
    return loaded


def profile_hint(header: Header) -> str | None:
    """A profile is not applied unasked, because it would rename the package."""
    file = header.path.name
    name = None if header.profile.path else suggested_profile(file)
    return name and (
        f"there is a profile for {file}; --profile {name} gives bindings named {name}, "
        "which know their library and check its version"
    )


def load_quietly(
    source: Source,
    *,
    docs: bool,
    meanwhile: Callable[[], object] = object,
    imported: frozenset[str] = frozenset(),
) -> Loaded:
    profile = source.own_profile()
    source.check(profile)
    if source.is_cpp:
        from cudnngen.sources.cpp_loading import load_cpp

        if profile:
            profile.require("shim")
        loaded = load_cpp(source, profile, docs)
    elif source.snapshot:
        api = snapshot.load(source.snapshot)
        api = api.excluding(
            [name for name in api.by_name if matches(name, source.skip)]
        )
        profile = profile or profile_named(api.profile)
        loaded = Loaded(api if docs else api.without_docs(), profile, None)
    else:
        header = replace(locate(source, profile), imported=imported)
        try:
            api = parse(header, docs=docs, meanwhile=meanwhile)
        except InputError as error:
            raise error.with_hint(profile_hint(header)) from None
        if not header.profile.version_macros:
            api = replace(api, version=header.release[:3])
        loaded = Loaded(api, header.profile, header)
    return replace(loaded, api=renamed(loaded.api, loaded.profile, source))


def renamed(api: Api, profile: Profile, source: Source) -> Api:
    name = api.name if source.name is None else source.name
    if not PACKAGE_NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a package",
            "--name takes ASCII letters, digits, '_' and '-', and starts with a letter",
        )
    library = source.lib
    if library is None and source.is_cpp:
        library = f"{name}_shim"  # Each set of C++ bindings builds its own library.
    elif library is None:
        # Where a profile names the library, --name renames only the bindings.
        library = api.library if profile.name or source.name is None else name
    # A name such as libfoo.so.1 stays whole, because it says more than its stem.
    if file := re.fullmatch(r"lib(.+?)\.(so|dylib)|(.+)\.dll", library):
        library = file[1] or file[3]
    if not LIBRARY_NAME.fullmatch(library):
        raise InputError(
            f"{library!r} is not a library's name",
            "--lib takes foo for libfoo.so; at run time, NAME_LIBRARY takes a path",
        )
    return replace(api, name=name, library=library)
