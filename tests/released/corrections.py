"""Released items that changed because they were wrong. Nothing else may change."""

from typing import NamedTuple


class Correction(NamedTuple):
    surface: str  # The name of a list, such as "rust" for rust.tsv.xz.
    bindings: str  # A glob over the labels in its second column.
    item: str  # A glob over the names that a failure prints.
    reason: str  # What was wrong in the release.


CORRECTIONS: list[Correction] = []
