"""What a target is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from cudnngen.ir import Api, Skipped, TypeDeclaration
from cudnngen.profiles import Profile
from cudnngen.targets.shared_library import Library


@dataclass(frozen=True)
class Dependency:
    """Bindings generated earlier for the same target, named by `--uses`."""

    name: str
    package: str | None  # Its `--package`, if it was given one.
    version: str
    path: str  # From this project's root to that one's, with forward slashes.
    types: frozenset[str]  # The types to import from it.


@dataclass(frozen=True)
class Bindings:
    api: Api  # `api.name` matches [a-z][a-z0-9_-]*, in either case.
    profile: Profile
    package: str | None = None  # Java's; dotted ASCII identifiers.
    uses: tuple[Dependency, ...] = ()
    upstream: bool = False  # Java's preset over the original headers.

    @cached_property
    def library(self) -> Library:
        return Library.of(self.api, self.profile)

    @property
    def version(self) -> str:
        """The package's version, which is the library's where that is known."""
        return self.library.version or "0.1.0"

    def provider(self, declaration: TypeDeclaration) -> Dependency | None:
        """The bindings to import a type from, if these must not define it."""
        return next(
            (used for used in self.uses if declaration.name in used.types), None
        )


@dataclass(frozen=True)
class Project:
    files: Mapping[str, str]  # By relative path, with forward slashes.
    skipped: tuple[Skipped, ...]  # The API's own, and what this language adds.
    notes: tuple[str, ...] = ()  # Worth telling the user, but no finding.

    def left_out(self, api: Api) -> dict[str, str]:
        """What this language skipped beyond the API's own, with the reasons."""
        return {each.name: each.reason for each in self.skipped[len(api.skipped) :]}
