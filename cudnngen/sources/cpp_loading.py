"""From a C++ source to an `Api` and the shim that implements it."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from cudnngen.errors import InputError, note, warn
from cudnngen.ir import Skipped
from cudnngen.parse import Header, parse
from cudnngen.parse.cpp import front_end
from cudnngen.parse.cpp.annotation import annotated
from cudnngen.parse.cpp.host_compiler import system_folders
from cudnngen.parse.cpp.kernels_file import Kernels, read_kernels
from cudnngen.parse.cpp.own_headers import own_headers
from cudnngen.parse.cpp.shim_parts import Lowered, MissingInclude, Shim
from cudnngen.profiles import Profile
from cudnngen.resources import shipped
from cudnngen.sources import cache, cutlass
from cudnngen.sources.loaded import Loaded
from cudnngen.sources.locating import locate
from cudnngen.sources.releases import numbers
from cudnngen.sources.source import Source
from cudnngen.targets.shim import c_header

CUDA_HEADER = re.compile(r"'(cuda|cu[A-Z]|nv/|(vector|driver|library)_types)\S*' file")


def load_cpp(source: Source, profile: Profile | None, docs: bool) -> Loaded:
    kernels = chosen_kernels(source)
    header, root, release = locate_cpp(source, kernels, profile)
    cuda = cutlass.cuda_folders(header.include_folders) if root else []
    try:
        lowered, kernels = lower(source, searching(header, cuda), kernels, docs)
    except MissingInclude as error:
        if cuda or not CUDA_HEADER.search(error.message):
            raise
        cuda = cutlass.cuda_folders(header.include_folders)
        lowered, kernels = lower(source, searching(header, cuda), kernels, docs)
    if release and not lowered.version:  # Old releases have no version macros.
        lowered = replace(lowered, version=numbers(release)[:3])
    header = searching(header, cuda)
    provided = [*system_folders(), *cuda, shipped("templates")]
    provided += cutlass.folders_of(root) if root else []
    wheel = release and f"{cutlass.profile().wheels[0]}=={release}"
    own = own_headers(header, lowered.read, provided)
    shim = Shim(lowered, kernels, own, header.all_defines, wheel)
    in_c = Header(
        stored(c_header(lowered), header.path.stem),
        skip=source.skip,
        profile=structs.replace(header.profile, bind=(), defines=()),
        as_gcc=False,
    )
    api = annotated(parse(in_c, docs=False), lowered, header)
    return Loaded(api, header.profile, in_c, shim=shim, original=header)


def lower(
    source: Source, header: Header, kernels: Kernels, docs: bool
) -> tuple[Lowered, Kernels]:
    """Also returns the kernels bound: an old release goes without the default GEMMs."""
    # A release never changes, so the result is cached unless the user adds files.
    has_own_files = source.include_dir or source.include or kernels.folder
    read = front_end.lower if source.header or has_own_files else front_end.lower_once
    try:
        return read(header, kernels, docs=docs), kernels
    except InputError as error:
        if source.kernels or not kernels.gemms:
            raise
        fewer = replace(kernels, gemms=())
        lowered = read(header, fewer, docs=docs)
        warn(error.message)
    reason = "the default GEMMs do not compile with this release"
    lost = (Skipped(f"cutlass_{each.name}", reason) for each in kernels.gemms)
    return replace(lowered, skipped=(*lowered.skipped, *lost)), fewer


def chosen_kernels(source: Source) -> Kernels:
    default = cutlass.profile().shim.default_kernels or ""
    path = source.kernels or (None if source.header else shipped("profiles") / default)
    return read_kernels(path) if path else Kernels()


def locate_cpp(
    source: Source, kernels: Kernels, profile: Profile | None
) -> tuple[Header, Path | None, str | None]:
    """The header, the root of its CUTLASS, and that CUTLASS's release, where known."""
    root: Path | None
    version = None
    if source.release and not source.header:
        library = source.library(None)
        version, root = library.find(source.release.version)
        source = replace(source, header=root / library.header, release=None)
        note(f"using {library.title} {version}: {source.header}")
    header = locate(source, profile)
    if version is None:
        root = cutlass.checkout_of([header.path, *source.include_dir])
    if kernels and root is None:
        hint = "pass the include folder of a CUTLASS checkout with -I, or use --cutlass"
        raise InputError(
            f"--kernels needs CUTLASS, and {header.path} is no part of it", hint
        )
    folders = [*header.include_folders, *(cutlass.folders_of(root) if root else ())]
    for file in map(Path.resolve, header.files):
        if not any(file.is_relative_to(each.resolve()) for each in folders):
            folders.append(file.parent)
    folders += [kernels.folder] if kernels.folder else []
    is_cutlass = cutlass.checkout_of([header.path]) is not None
    if profile is None and is_cutlass:
        profile = cutlass.profile()
    elif profile is None and kernels:
        profile = structs.replace(cutlass.profile(), bind=())
    header = replace(
        header,
        path=header.path.resolve(),
        includes=tuple(
            e.resolve() if isinstance(e, Path) else e for e in header.includes
        ),
        include_folders=tuple(dict.fromkeys(map(Path.resolve, folders))),
        profile=profile or Profile(),
    )
    return header, root, version


def searching(header: Header, folders: list[Path]) -> Header:
    return replace(header, include_folders=(*header.include_folders, *folders))


def stored(text: str, stem: str) -> Path:
    """The lowered header as a file, for the parser and for `verify`'s compiler."""
    name = f"{stem}.h"
    digest = hashlib.sha256(repr((name, text)).encode()).hexdigest()[:16]

    def fill(entry: Path, _scratch: Path) -> None:
        (entry / name).write_text(text, "utf-8")

    return cache.cached("lowered", digest, fill) / name
