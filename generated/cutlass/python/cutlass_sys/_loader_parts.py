"""The other files of one copy of the library, and the libraries that it needs."""

from __future__ import annotations

import os

from . import _loader_places as places
from ._loader_facts import WINDOWS, Facts, LibraryError, file_name, version_in_name
from ._loader_system import already_loaded, call_for_size, close, dlopen, path_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from ctypes import CDLL


class Parts:
    """The library opens these by bare name, which finds one that is already open."""

    def __init__(self, facts: Facts, main: str) -> None:
        self.facts = facts
        self.main = main
        # Links come first: an environment made of links has its neighbours there.
        self.homes = [os.path.dirname(each) for each in (main, os.path.realpath(main))]

    def beside(self, stem: str) -> str | None:
        files = (os.path.join(home, self.facts.file(stem)) for home in self.homes)
        return next(filter(os.path.isfile, files), None)

    def sublibraries_beside(self) -> list[str]:
        """All of them or none, since the rest would come from another copy."""
        found = {stem: self.beside(stem) for stem in self.facts.sublibraries}
        for stem, path in found.items():
            if not path and any(found.values()):
                raise self.missing(self.facts.file(stem), "it is not in that folder")
        return list(filter(None, found.values()))

    def refuse_mix(self) -> None:
        for stem in (*self.facts.sublibraries, *self.facts.late_parts):
            own = self.beside(stem)
            if not own or not (loaded := already_loaded(self.facts.file(stem))):
                continue
            held = path_of(loaded)
            close(loaded)  # Or the part would outlive a copy that is refused.
            if not is_same_file(held, own):
                raise LibraryError(
                    f"{self.main} cannot be used, because this process already holds "
                    f"{held}, from another copy of {self.facts.title}"
                )

    def open(self, part: str) -> CDLL:
        try:
            return dlopen(part)
        except OSError as error:
            raise self.missing(os.path.basename(part), error) from None

    def open_companions(self) -> None:
        """Of any version. The library says so itself if it misses one."""
        for stem in self.facts.companions:
            for file in (each for home in self.homes for each in places.entries(home)):
                if version_in_name(stem, file):
                    try:
                        dlopen(file)
                    except OSError:
                        continue

    def open_late(self, library: CDLL) -> None:
        self.refuse_mix()
        # Elsewhere the library has a path of its own to these, which are slow to open.
        for stem in self.facts.needs.libraries if WINDOWS and self.facts.needs else ():
            self.open_needed(library, stem)
        for part in filter(None, map(self.beside, self.facts.late_parts)):
            self.open(part)

    def open_needed(self, library: CDLL, stem: str) -> LibraryError | None:
        """Gives the error, since only some calls cannot do without it."""
        needs = self.facts.needs
        number = needs and call_for_size(library, needs.version_function)
        if not needs or not number:
            return None
        major = number // needs.version_unit
        name, reasons = file_name(stem, major), []
        if already_loaded(name):
            return None
        near = [
            os.path.join(home, *folder.replace("{major}", str(major)).split("/"))
            for home in self.homes
            for folder in needs.folders
        ]
        for file in self.candidates(stem, major, near):
            try:
                dlopen(file)
            except OSError as error:
                reasons.append(error)
            else:
                return None
        return self.missing(name, reasons[0])

    def candidates(self, stem: str, major: int, near: list[str]) -> Iterator[str]:
        yield from (file for folder in near for file in files_in(folder, stem, major))
        yield file_name(stem, major)
        for folder in (
            *places.before_system(),
            *places.after_system(self.facts.prefix),
        ):
            for inner in places.with_inner(folder):
                yield from files_in(inner, stem, major)

    def missing(self, file: str, reason: object) -> LibraryError:
        return LibraryError(
            f"{self.main} needs {file}, which cannot be loaded: {reason}"
        )


def files_in(folder: str, stem: str, major: int) -> Iterator[str]:
    """A DLL's name may run the minor version on, as nvrtc64_130_0.dll does."""
    for file in places.entries(folder):
        version = version_in_name(stem, file)
        if version and (version[0] == major or (WINDOWS and version[0] // 10 == major)):
            yield file


def is_same_file(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
