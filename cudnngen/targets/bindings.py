"""What a target is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from cudnngen.availability import Availability
from cudnngen.ir import Api, Skipped, TypeDeclaration, Typedef
from cudnngen.profiles import Profile
from cudnngen.profiles.history import Version
from cudnngen.publication import Publication
from cudnngen.targets.library import Library

if TYPE_CHECKING:
    from cudnngen.plans import CheckedApi


@dataclass(frozen=True)
class Dependency:
    """Bindings generated earlier for the same target, named by `--uses`."""

    name: str
    package: str | None  # Its `--package`, if it was given one.
    distribution: str  # As `Bindings.distribution`.
    group: str | None  # Its Maven group, if it was given one.
    version: str
    path: str  # From this project's root to that one's, with forward slashes.
    types: frozenset[str]  # The types to import from it.
    # Its typedefs for pointers to the structs that are shared. We may lack their names.
    handles: tuple[Typedef, ...] = ()


@dataclass(frozen=True)
class Bindings:
    api: Api  # Its name is an ASCII letter, then letters, digits, `_` or `-`.
    profile: Profile
    package: str | None = None  # The Java package: ASCII identifiers and dots.
    uses: tuple[Dependency, ...] = ()
    upstream: bool = False  # Write only a Java preset over the original headers.
    publish: Publication | None = None
    since: Version | None = None  # The oldest release to serve.
    # The checked layers that this run has made, which its targets normally share.
    made: "list[CheckedApi]" = field(default_factory=list, compare=False)

    @cached_property
    def availability(self) -> Availability:
        return Availability(self.api, self.profile)

    @cached_property
    def library(self) -> Library:
        return Library.of(self.api, self.profile, self.since)

    @cached_property
    def checked(self) -> "CheckedApi | None":
        """The checked layer, if the profile has roles."""
        from cudnngen.plans import checked_api

        for each in self.made:
            if each.profile is self.profile and each.api == self.api:
                return each
        if checked := checked_api(self.api, self.profile):
            self.made.append(checked)
        return checked

    @property
    def used_names(self) -> list[str]:
        return [each.name for each in self.uses]

    @property
    def distribution(self) -> str:
        """The name that registries see, without `-sys`. Imports use the API's name."""
        return (self.publish and self.publish.name) or self.api.name

    @property
    def group(self) -> str | None:
        return self.publish.group if self.publish else None

    @property
    def version(self) -> str:
        """The version of the generated package: by default, the library's."""
        chosen = self.publish.version if self.publish else None
        return chosen or self.library.version or "0.1.0"

    def provider(self, declaration: TypeDeclaration) -> Dependency | None:
        """The other bindings that define this type, if any do."""
        return next(
            (used for used in self.uses if declaration.name in used.types), None
        )


@dataclass(frozen=True)
class Project:
    files: Mapping[str, str]  # By relative path, with forward slashes.
    skipped: tuple[Skipped, ...]  # Those of the API first, then this language's.
    notes: tuple[str, ...] = ()  # Printed for the user. They never fail a run.

    def left_out(self, api: Api) -> dict[str, str]:
        """By name, why this language skipped a declaration that the API has."""
        return {each.name: each.reason for each in self.skipped[len(api.skipped) :]}
