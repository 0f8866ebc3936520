"""A profile's `releases` table: where its headers are. See docs/profiles.md."""

from typing import Annotated

from msgspec import Meta

from cudnngen.schema import Schema, Texts, text_like

RelativePath = Annotated[
    str, text_like(r"\w[\w.+-]*(/\w[\w.+-]*)*", "a relative path, written with /")
]


class ReleasesSection(Schema, frozen=True):
    root: RelativePath  # The folder in a wheel. The paths below are relative to it.
    header: RelativePath
    include_folders: tuple[RelativePath, ...] = ()  # By default, the root itself.
    # How many numbers of a version it takes to name one release.
    exact_numbers: Annotated[int, Meta(ge=1, le=4, description="from 1 to 4")] = 4
    conda_only: Texts = Texts()  # Releases that are on conda-forge and have no wheel.
