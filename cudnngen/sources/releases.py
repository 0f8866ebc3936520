"""A release of a library, and which versions a user's short version stands for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from cudnngen.errors import InputError
from cudnngen.profiles import DEFAULT_LIBRARY

VERSION = re.compile(r"latest|[vV]?\d+(\.\d+){0,3}", re.ASCII)
# A name has two characters or more, so that C:\cudnn.h is not a release.
NAMED = re.compile(r"([A-Za-z][\w-]+):(.*)", re.ASCII)


@dataclass(frozen=True)
class Release:
    library: str  # The name of its profile.
    version: str  # "latest", or the first numbers of a version.

    def __post_init__(self) -> None:
        if not VERSION.fullmatch(self.version):
            hint = "write it as 9.19, 8.9.7, 9.19.0.56 or latest"
            raise InputError(f"'{self.version}' is not a release number", hint)
        object.__setattr__(self, "version", self.version.lstrip("vV"))

    def __str__(self) -> str:
        return f"{self.library}:{self.version}"

    @staticmethod
    def parse(text: str) -> "Release":
        if named := NAMED.fullmatch(text):
            return Release(named[1], named[2])
        hint = f"write it as {DEFAULT_LIBRARY}:9.19 or {DEFAULT_LIBRARY}:latest"
        raise InputError(f"the release '{text}' is not NAME:VERSION", hint)

    @staticmethod
    def of_argument(text: str) -> "Release":
        """In an argument of `diff` or `upgrade`, the library's name is optional."""
        return Release.parse(text) if ":" in text else Release(DEFAULT_LIBRARY, text)

    def has_major_of(self, other: "Release") -> bool:
        return str(self).partition(".")[0] == str(other).partition(".")[0]

    def newest_of(self, versions: Iterable[str]) -> str | None:
        """The newest of these versions that starts with this one's numbers."""
        start = () if self.version == "latest" else numbers(self.version)
        final = filter(VERSION.fullmatch, versions)
        matching = (each for each in final if numbers(each)[: len(start)] == start)
        return max(matching, key=numbers, default=None)


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))
