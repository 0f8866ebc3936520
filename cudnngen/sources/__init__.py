"""From what the user asked for to an `Api`: find the files, then read them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from cudnngen.errors import InputError, note, warn
from cudnngen.ir import Api, snapshot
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
    cutlass: str | None = None
    kernels: Path | None = None
    language: str | None = None  # Of `header`: "c", which is the default, or "c++".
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

    @property
    def is_cpp(self) -> bool:
        return self.cutlass is not None or self.language == "c++"

    @property
    def builds_on_cudnn(self) -> bool:
        """Then `cudnn` is no source of its own: it says which cudnn.h to include."""
        return self.header is not None and Path(HEADER) in self.include


@dataclass(frozen=True)
class Loaded:
    api: Api
    profile: Profile
    header: Header | None  # None for a snapshot. For C++, the C that it is lowered to.
    shim: Mapping[str, str] = field(default_factory=dict)  # For C++: files, by path.
    original: Header | None = None  # For C++: the header that was lowered.

    @cached_property
    def ir_hash(self) -> str:
        return snapshot.digest(self.api, "doc")


def load(
    source: Source, *, docs: bool = True, meanwhile: Callable[[], object] = object
) -> Loaded:
    check_options(source)
    profile = read_profile(source.profile) if source.profile else None
    if source.is_cpp:
        from cudnngen.sources.cpp import load_cpp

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


def check_options(source: Source) -> None:
    kinds = ("header", "cudnn", "cutlass", "snapshot")
    given = [f"--{key}" for key in kinds if getattr(source, key)]
    if source.builds_on_cudnn and source.cudnn:
        given.remove("--cudnn")
    if len(given) > 1:
        hint = f"for a header that builds on that release, add --include {HEADER}"
        raise InputError(
            f"{' and '.join(given)} each name a source; give one",
            hint if given == ["--header", "--cudnn"] else None,
        )
    if source.cudnn == "":
        raise InputError("--cudnn is empty", "give a release, such as 9.19")
    check_language(source)
    for_clang = (source.include_dir, source.define, source.include, source.bind)
    if source.snapshot and (any(for_clang) or source.triple):
        raise InputError(
            "-I, -D, --include, --bind and --triple need a header to act on"
        )
    for folder in source.include_dir:
        if not folder.is_dir():
            raise InputError(f"-I {folder}: no such folder")
    if not all(Path(glob).name for glob in source.bind):
        raise InputError("--bind names no file", "it takes a glob such as 'cublas*.h'")
    for define in source.define:
        if not DEFINE.fullmatch(define):
            raise InputError(f"-D {define!r} is not NAME or NAME=VALUE")


def check_language(source: Source) -> None:
    if source.language not in (None, "c", "c++"):
        raise InputError(f"--language is c or c++, not {source.language!r}")
    if source.cutlass == "":
        raise InputError("--cutlass is empty", "give a release, such as 4.2.0")
    if source.language and not source.header:
        raise InputError("--language describes a --header, and none is given")
    if source.kernels and not source.is_cpp:
        hint = "add --cutlass VERSION, or --header FILE --language c++"
        raise InputError("--kernels needs CUTLASS's headers", hint)
    if source.triple and source.is_cpp:
        raise InputError("--triple is for C; C++ is read for this machine alone")


def locate(source: Source, profile: Profile | None = None) -> Header:
    """The files to parse, with all of the options that clang needs."""

    def find(given: Path | None) -> Path:
        if source.cudnn and given in (None, Path(HEADER)):
            version, found = release_header(source.cudnn)
            note(f"using cuDNN {version}: {found}")
            return found
        return find_header(given, source.include_dir)

    path, includes = find(source.header), tuple(map(find, source.include))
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
