"""Whose an included file is. C does not say, so this goes by its place and its name."""

import re
from enum import Enum, auto
from pathlib import Path, PurePath
from typing import NamedTuple

from cudnngen.parse import host_gcc
from cudnngen.parse.header import Header
from cudnngen.parse.platform_headers import (
    STANDINS,
    is_c_header,
    is_cuda_folder,
    is_cuda_header,
    is_shared_folder,
    is_system_folder,
)
from cudnngen.profiles import library_of

# Where a project keeps its copies of other libraries.
VENDOR_FOLDERS = {
    *("3rdparty", "contrib", "deps", "extern", "external", "submodules"),
    *("_deps", "node_modules", "site-packages", "subprojects"),
    *("third-party", "third_party", "thirdparty", "vendor", "vendored"),
}


class Owner(Enum):
    LIBRARY = auto()
    UNCLEAR = auto()
    INSTALLED = auto()  # A library of the system's, used by a header that is not.
    OTHER = auto()  # The C library, the compiler, CUDA, or a library with a profile.


class Include(NamedTuple):
    path: Path  # As it was found, which may be through links.
    name: PurePath  # As the directive spells it.
    quoted: bool
    is_system: bool  # It was found in a folder that clang searches without -I.

    @property
    def root(self) -> Path:
        """The folder in which `name` was found."""
        depth = 1 if self.name.is_absolute() else len(self.name.parts)
        return self.path.parents[min(depth, len(self.path.parents)) - 1].resolve()


class Ownership:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.homes = {header.path.parent.resolve(), header.path.resolve().parent}
        self.private_homes = [home for home in self.homes if not is_shared_folder(home)]
        self.above = {each for home in self.homes for each in (home, *home.parents)}
        self.is_installed = any(map(is_system_folder, self.above))
        # A header of the C library's may keep much of itself in these: see math.h.
        self.c_folders = {
            top
            for folder in header.path.resolve().parents
            if is_c_header(folder, name := header.path.resolve().relative_to(folder))
            for top in ("bits", name.parts[0])
        }
        self.stem = header.path.stem.lower()

    def is_quoted_neighbour(self, include: Include) -> bool:
        """Such a file is bound along with its includer, even if it is CUDA's."""
        is_beside = include.quoted and include.path.parent.resolve() in self.homes
        return is_beside and not self.is_never_bound(include)

    def is_never_bound(self, include: Include) -> bool:
        # A copy of a known library's header is not bound, even beside the user's own.
        if library_of(include.path.name):
            return True
        return is_c_header(include.root, include.name)

    def owner(self, include: Include, includer: Path | None) -> Owner:
        """`includer` is the file with the directive, if that is the library's."""
        root, path = include.root, include.path.parent.resolve() / include.path.name
        if include.name.parts[0] in self.c_folders:
            return Owner.UNCLEAR
        if self.is_never_bound(include) or is_cuda_header(root, include.name):
            return Owner.OTHER
        if include.path.name.replace("-", "_") in self.header.imported:
            return Owner.OTHER
        if root in (STANDINS.resolve(), host_gcc.find().folder):
            return Owner.OTHER
        for home in self.private_homes:
            if path.is_relative_to(home):
                return owner_below(home, path)
        is_at_home = any(map(path.is_relative_to, self.homes))
        if include.is_system and not (self.is_installed or is_at_home):
            return Owner.INSTALLED
        if includer and lies_with(include, includer):
            return Owner.LIBRARY
        if self.shares_folder(include) or self.shares_name(include):
            return Owner.LIBRARY
        return Owner.OTHER if is_cuda_folder(root) else Owner.UNCLEAR

    def shares_folder(self, include: Include) -> bool:
        """As <foo/base.h> does with foo/net/http.h, or a second SDL2/ with SDL2/."""
        top, *below = include.name.parts
        if not below or top == ".." or include.name.is_absolute():
            return False
        is_namesake = any(top == home.name for home in self.private_homes)
        return is_namesake or include.root / top in self.above

    def shares_name(self, include: Include) -> bool:
        """As lzma/base.h does with lzma.h, or wayland-util.h with wayland-client.h."""
        names = {include.name.parts[0].lower(), include.name.name.lower()}
        if include.root in self.homes and first_word(self.stem) in map(
            first_word, names
        ):
            return True
        # A short stem may start another library's name by chance: gl.h and glib.h.
        boundary = "" if len(self.stem) > 2 else "(?![a-z])"
        return any(re.match(re.escape(self.stem) + boundary, name) for name in names)


def owner_below(home: Path, path: Path) -> Owner:
    """All in a library's own folder is its own, but for copies of other projects."""
    between = [home / each for each in path.relative_to(home).parents[:-1]]
    if any(map(is_cuda_folder, between)):
        return Owner.OTHER
    is_copy = any(e.name in VENDOR_FOLDERS or is_shared_folder(e) for e in between)
    return Owner.UNCLEAR if is_copy else Owner.LIBRARY


def lies_with(include: Include, includer: Path) -> bool:
    """Whether it is in the includer's folder or below, by more than chance."""
    folder = includer.parent.resolve()
    if not include.path.parent.resolve().is_relative_to(folder):
        return False
    return (include.quoted and include.root == folder) or not is_shared_folder(folder)


def first_word(name: str) -> str:
    return re.split(r"[-_.]", name.lstrip("_"))[0]
