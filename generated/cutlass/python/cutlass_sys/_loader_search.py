"""Tries each place in turn, and checks what it finds before any function is called."""

from __future__ import annotations

import os

from . import _loader_places as places
from ._loader_facts import Facts, LibraryError, dotted, file_name, version_in_name
from ._loader_parts import Parts
from ._loader_system import absolute, already_loaded, close, dlopen, path_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from ctypes import CDLL

LAST_GUESS = 99  # The system's loader cannot list its files, so versions are tried.


class Search:
    """One search. Each attempt gives the library, or None to let the search go on."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.name = facts.file(facts.stem)
        guesses = () if facts.file_version else range(LAST_GUESS, -1, -1)
        self.names = [self.name, *(file_name(facts.stem, each) for each in guesses)]
        self.variable = f"{facts.prefix}_LIBRARY"
        self.searched: list[str] = []
        self.refusal: str | None = None  # Why the first file found would not do.

    def run(self, in_process: bool = True) -> CDLL:
        for attempts in (self.in_process() if in_process else (), self.on_disk()):
            if library := next(filter(None, attempts), None):
                return library
        searched = "".join(f"\n  {place}" for place in self.searched)
        raise LibraryError(
            self.refusal
            or f"{self.facts.title} ({self.name}) was not found. Looked in:{searched}\n"
            f"Set {self.variable} to the file or its folder."
        )

    def in_process(self) -> Iterator[CDLL | None]:
        self.searched.append("the process")
        for library in filter(None, map(already_loaded, self.names)):
            yield self.admit(path_of(library), library)

    def on_disk(self) -> Iterator[CDLL | None]:
        if chosen := os.environ.get(self.variable):
            self.searched.append(f"{self.variable}={chosen}")
            if os.path.isfile(chosen):
                yield self.admit(absolute(chosen))
            else:
                yield from self.in_folders([chosen, *places.under(chosen)])
            return
        yield from self.in_folders(places.before_system())
        yield from self.in_system()
        yield from self.in_folders(places.after_system(self.facts.prefix))
        self.look_for_other_versions()

    def in_folders(self, folders: Iterable[str]) -> Iterator[CDLL | None]:
        for folder in (inner for each in folders for inner in places.with_inner(each)):
            if folder not in self.searched:
                self.searched.append(folder)
                yield from map(self.admit, self.files_in(absolute(folder)))

    def files_in(self, folder: str) -> list[str]:
        """The expected name first, then other versions, newest first."""
        ranked = [
            (os.path.basename(file) == self.name, version, file)
            for file in places.entries(folder)
            if (version := version_in_name(self.facts.stem, file)) is not None
            and os.path.isfile(file)
        ]
        return [file for _, _, file in sorted(ranked, reverse=True)]

    def in_system(self) -> Iterator[CDLL | None]:
        for name in self.names:
            try:
                library = dlopen(name)
            except OSError as error:
                if name == self.name:
                    self.searched.append(f"the system's loader ({error})")
            else:
                yield self.admit(path_of(library), library)

    def look_for_other_versions(self) -> None:
        """So that the error can say what is installed instead."""
        last = min(self.facts.major + 2, LAST_GUESS) if self.facts.major else 0
        for major in range(last, 0, -1):
            if self.refusal:
                return
            try:
                library = dlopen(file_name(self.facts.stem, major))
            except OSError:
                continue
            self.has_our_name(path_of(library))
            close(library)

    def admit(self, path: str, library: CDLL | None = None) -> CDLL | None:
        """Check one copy. If it will not do, none of it stays open."""
        opened = [library] if library else []
        try:
            if not self.has_our_name(path):  # Another version has other parts.
                return None
            parts = Parts(self.facts, path)
            beside = parts.sublibraries_beside()
            parts.refuse_mix()
            opened.extend(map(parts.open, beside))
            if not library:
                if not (library := self.open(path)):
                    return None
                opened.append(library)
            if not beside:  # Even the version function aborts without them.
                names = map(self.facts.file, self.facts.sublibraries)
                opened.extend(map(parts.open, names))
            if not self.reports_our_version(path, library):
                return None
            parts.open_companions()
            opened.clear()
            return library
        finally:
            for each in reversed(opened):
                close(each)

    def open(self, path: str) -> CDLL | None:
        """What it links to is beside either a link or the file that it leads to."""
        for file in (path, os.path.realpath(path)):
            try:
                return dlopen(file)
            except OSError as error:
                reason = str(error)
        self.refusal = self.refusal or f"{path} cannot be loaded: {reason}"
        return None

    def has_our_name(self, path: str) -> bool:
        if self.facts.serves_older:  # libcuda.so.1 leads to libcuda.so.580.65.06.
            return True
        stem, ours = self.facts.stem, self.facts.file_version
        found = version_in_name(stem, os.path.realpath(path))
        found = found or version_in_name(stem, path)
        if ours and found and found[0] != int(ours.partition(".")[0]):
            return self.refuse_version(path, found)
        return True

    def reports_our_version(self, path: str, library: CDLL) -> bool:
        if not (found := self.facts.version_of(library)):
            return True
        if found[0] != self.facts.major and not self.facts.serves_older:
            return self.refuse_version(path, found)
        if found < self.facts.oldest:
            self.refusal = self.refusal or (
                f"{path} is {self.facts.title} {dotted(found)}, but these bindings "
                f"need {dotted(self.facts.oldest)} or later. Set {self.variable} to a "
                "newer release."
            )
        return found >= self.facts.oldest

    def refuse_version(self, path: str, found: tuple[int, ...]) -> bool:
        title, ours = self.facts.title, self.facts.version or self.facts.file_version
        version = dotted(found)
        self.refusal = self.refusal or (
            f"{path} is {title} {version}, but these bindings are for "
            f"{title} {ours}. Set {self.variable} to the same major version, or "
            "generate them again."
        )
        return False
