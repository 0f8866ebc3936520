"""The SOURCE options, which say what to read and how."""

import re
from dataclasses import InitVar, dataclass
from pathlib import Path

from cudnngen.errors import InputError
from cudnngen.options import many, one
from cudnngen.profiles import DEFAULT_LIBRARY, Profile, profile_named
from cudnngen.profiles.reading import chosen_profile
from cudnngen.sources.libraries import Library
from cudnngen.sources.releases import Release

DEFINE = re.compile(r"[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class Source:
    """With none of the options set, it is the installed copy of the default library."""

    header: Path | None = one("FILE", "The header to read. Default: the installed one.")
    release: Release | None = one(
        "NAME:VERSION",
        "A release, such as cutlass:4.2 or cudnn:latest.",
        kind=Release.parse,
    )
    cudnn: InitVar[str | None] = one("VERSION", "Short for --release cudnn:VERSION.")
    cutlass: InitVar[str | None] = one(
        "VERSION", "Short for --release cutlass:VERSION."
    )
    against: tuple[Release, ...] = many(
        "NAME:VERSION",
        "The release of another library whose headers it includes.",
        kind=Release.parse,
    )
    kernels: Path | None = one("FILE", "The CUTLASS kernels to bind, as TOML.")
    language: str | None = one("c|c++", "What --header is written in. Default: c.")
    snapshot: Path | None = one("FILE", "A file written by `cudnngen ir`.")
    include_dir: tuple[Path, ...] = many("DIR", "A folder to search for headers.", "I")
    define: tuple[str, ...] = many("NAME[=VALUE]", "A macro to define.", "D")
    include: tuple[Path, ...] = many("FILE", "A header to read first, and not to bind.")
    bind: tuple[str, ...] = many("GLOB", "The included files to bind as well.")
    skip: tuple[str, ...] = many("NAME", "A declaration to leave out; may be a glob.")
    profile: Path | None = one(
        "NAME|FILE", "A built-in profile, or a file of your own."
    )
    triple: str | None = one("TRIPLE", "Read it for this platform, not this machine.")
    name: str | None = one("NAME", "Gives NAME-sys, cudnngen.NAME and NAME_sys.")
    lib: str | None = one("NAME", "The library to load: foo, or libfoo.so.1.")

    def __post_init__(self, cudnn: str | None, cutlass: str | None) -> None:
        for library, version in {"cudnn": cudnn, "cutlass": cutlass}.items():
            if version == "":
                raise InputError(f"--{library} is empty", "give a release's number")
            if version is not None:
                release = Release(library, version)
                if self.release:
                    raise two_sources(self.release, release)
                object.__setattr__(self, "release", release)

    @property
    def is_cpp(self) -> bool:
        builtin = profile_named(self.release and self.release.library)
        return builtin.is_cpp or self.language == "c++"

    def own_profile(self) -> Profile | None:
        return chosen_profile(self.profile) if self.profile else None

    def library(self, own: Profile | None) -> Library:
        """The library whose header is read if `header` is not set."""
        if self.release:
            return Library.named(self.release.library, own)
        name = own.name if own and own.releases else None
        return Library.named(name or DEFAULT_LIBRARY, own)

    def check(self, own: Profile | None) -> None:
        self.check_origin(own)
        self.check_language()
        for folder in self.include_dir:
            if not folder.is_dir():
                raise InputError(f"-I {folder}: no such folder")
        if not all(Path(glob).name for glob in self.bind):
            hint = "it takes a glob such as 'cublas*.h'"
            raise InputError("--bind names no file", hint)
        for define in self.define:
            if not DEFINE.fullmatch(define):
                raise InputError(f"-D {define!r} is not NAME or NAME=VALUE")

    def check_origin(self, own: Profile | None) -> None:
        if self.snapshot and (other := self.header or self.release):
            raise two_sources(other, self.snapshot)
        # Beside a header, a release only says which copy of its header to include.
        if self.header and self.release:
            library = self.library(own)
            main = library.header
            if library.profile.is_cpp:
                raise two_sources(self.header, self.release)
            if main not in self.include:
                hint = f"for a header that builds on that release, add --include {main}"
                raise two_sources(self.header, self.release, hint)
        for_clang = self.include_dir, self.define, self.include, self.bind, self.triple
        if self.snapshot and any(for_clang):
            message = "-I, -D, --include, --bind and --triple need a header to act on"
            raise InputError(message)

    def check_language(self) -> None:
        if self.language not in (None, "c", "c++"):
            raise InputError(f"--language is c or c++, not {self.language!r}")
        if self.language and not self.header:
            raise InputError("--language describes a --header, and none is given")
        if self.kernels and not self.is_cpp:
            hint = "add --cutlass VERSION, or --header FILE --language c++"
            raise InputError("--kernels needs CUTLASS's headers", hint)
        if self.triple and self.is_cpp:
            raise InputError("--triple is for C; C++ is read for this machine alone")


def two_sources(first: object, second: object, hint: str | None = None) -> InputError:
    return InputError(f"{first} and {second} each name a source; give one", hint)
