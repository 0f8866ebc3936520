"""Released items that changed because they were wrong. Nothing else may change."""

from typing import NamedTuple


class Correction(NamedTuple):
    surface: str  # The name of a list, such as "rust" for rust.tsv.xz.
    bindings: str  # A glob over the labels in its second column.
    item: str  # A glob over the names that a failure prints.
    reason: str  # What was wrong in the release.
    fact: str = "*"  # A glob over the facts that no longer hold. The others must.


CORRECTIONS = [
    Correction(
        "python",
        "cudnn-9.29",
        f"cudnn_sys.checked.gnn_agg_hg_basis_post_{direction}",
        "src_features took None, although cuDNN needs that memory.",
        f"argument {position} accepts None",
    )
    for direction, position in (("forward", 5), ("backward", 6))
] + [
    Correction(
        "python",
        "*",
        "*_sys.checked.set_*",
        "The list holds the name of a private alias for the callback's type.",
        "argument ? accepts _Set*Function",
    ),
    Correction(
        "files",
        "diff",
        "diff.changes?acmeLog?.entity",
        "A variadic function was not bound, so its entity was 'other'.",
    ),
]
CORRECTIONS += [
    Correction(
        "files",
        "diff",
        f"diff.uses?acmeTunePlan?.{key}",
        "A use under a condition that cannot be evaluated passed as guarded.",
    )
    for key in ("guarded", "severity")
]
