"""From what the user asked for to an `Api`: find the files, then read them."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from cudnngen.errors import InputError, note
from cudnngen.ir import Api
from cudnngen.ir.validation import LIBRARY_NAME, PACKAGE_NAME
from cudnngen.parse import Header, parse
from cudnngen.profiles import (
    Profile,
    matches,
    profile_for_header,
    profile_named,
    read_profile,
)
from cudnngen.sources.installed import HEADER, installed_header
from cudnngen.sources.releases import release_header

DEFINE = re.compile(r"[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class Source:
    """The SOURCE options. With none of them set, it is the installed cuDNN."""

    header: Path | None = None
    cudnn: str | None = None
    snapshot: Path | None = None
    include_dir: tuple[Path, ...] = ()
    define: tuple[str, ...] = ()
    include: tuple[Path, ...] = ()
    bind: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    profile: Path | None = None
    triple: str | None = None
    name: str | None = None
    lib: str | None = None


@dataclass(frozen=True)
class Loaded:
    api: Api
    profile: Profile
    header: Header | None  # None for a snapshot.


def load(source: Source, *, docs: bool = True) -> Loaded:
    check_options(source)
    profile = read_profile(source.profile) if source.profile else None
    if source.snapshot:
        from cudnngen.ir import snapshot

        api, header = snapshot.load(source.snapshot), None
        unwanted = [name for name in api.by_name if matches(name, source.skip)]
        api = (
            api.excluding(unwanted) if docs else api.excluding(unwanted).without_docs()
        )
        profile = profile or profile_named(api.profile)
    else:
        header = locate(source, profile)
        api, profile = parse(header, docs=docs), header.profile
    return Loaded(renamed(api, profile, source), profile, header)


def check_options(source: Source) -> None:
    given = [
        f"--{key}" for key in ("header", "cudnn", "snapshot") if getattr(source, key)
    ]
    if len(given) > 1:
        raise InputError(f"{' and '.join(given)} each name a source; give one")
    for_clang = (source.include_dir, source.define, source.include, source.bind)
    if source.snapshot and (any(for_clang) or source.triple):
        raise InputError(
            "-I, -D, --include, --bind and --triple need a header to act on"
        )
    for folder in source.include_dir:
        if not folder.is_dir():
            raise InputError(f"-I {folder}: no such folder")
    for define in source.define:
        if not DEFINE.fullmatch(define):
            raise InputError(f"-D {define!r} is not NAME or NAME=VALUE")


def locate(source: Source, profile: Profile | None = None) -> Header:
    """The files to parse, with all of the options that clang needs."""
    if source.cudnn:
        version, path = release_header(source.cudnn)
        note(f"using cuDNN {version}: {path}")
    else:
        path = find_header(source.header, source.include_dir)
    includes = tuple(find_header(each, source.include_dir) for each in source.include)
    # Then the header itself can say `#include <cudnn.h>`.
    folders = (*source.include_dir, *(each.parent for each in includes))
    return Header(
        path,
        include_folders=folders,
        defines=source.define,
        includes=includes,
        bind=source.bind,
        skip=source.skip,
        profile=profile or profile_for_header(path),
        triple=source.triple,
    )


def find_header(given: Path | None, folders: tuple[Path, ...]) -> Path:
    if given and given.exists():
        return given
    if given and given.is_symlink():
        raise InputError(
            f"{given} is a link to {given.readlink()}, which does not exist"
        )
    wanted = given or Path(HEADER)
    found = next((each / wanted for each in folders if (each / wanted).exists()), None)
    if found is None and wanted != Path(HEADER):
        raise InputError(
            f"{given}: no such file", "give its path, or its folder with -I"
        )
    found = found or installed_header()
    note(f"using {found}")
    return found


def renamed(api: Api, profile: Profile, source: Source) -> Api:
    name = api.name if source.name is None else source.name
    if not PACKAGE_NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a package",
            "--name takes ASCII letters, digits, '_' and '-', and starts with a letter",
        )
    library = source.lib
    if library is None:
        # Renaming cuDNN's bindings does not rename cuDNN.
        library = api.library if profile.name or source.name is None else name
    if file := re.fullmatch(r"lib(.+?)\.(so[.\d]*|dylib)|(.+)\.dll", library):
        library = file[1] or file[3]
    if not LIBRARY_NAME.fullmatch(library):
        raise InputError(
            f"{library!r} is not a library's name",
            "--lib takes foo for libfoo.so; at run time, NAME_LIBRARY takes a path",
        )
    return replace(api, name=name, library=library)
