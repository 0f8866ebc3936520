"""Released items that changed because they were wrong. Nothing else may change."""

from typing import NamedTuple


class Correction(NamedTuple):
    surface: str  # "rust", "java", "python" or "commands".
    bindings: str  # A glob over the labels in surfaces.py.
    item: str  # A glob over the names that a failure prints.
    reason: str  # What was wrong in the release.


CORRECTIONS: list[Correction] = []
