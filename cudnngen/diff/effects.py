"""What a change does to the programs that depend on an API. docs/diff.md lists them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

Severity: TypeAlias = Literal["breaking", "warning", "compatible"]  # The worst first.
Language: TypeAlias = Literal["c", "rust", "java", "python"]  # "c" covers C++ and CUDA.

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
LANGUAGES: tuple[Language, ...] = get_args(Language)


class Effect(NamedTuple):
    severity: Severity
    source: tuple[Language, ...] = ()  # The languages in which code may need editing.
    binary: bool = False  # Programs and bindings that were built earlier go wrong.

    @property
    def breaks(self) -> list[str]:
        return ["source"] * bool(self.source) + ["binary"] * self.binary

    @property
    def languages(self) -> tuple[Language, ...]:
        return LANGUAGES if self.binary else self.source


def combined(effects: Sequence[Effect]) -> Effect:
    return Effect(
        min((each.severity for each in effects), key=SEVERITIES.index),
        tuple(one for one in LANGUAGES if any(one in each.source for each in effects)),
        any(each.binary for each in effects),
    )


HARMLESS = Effect("compatible")
NOTABLE = Effect("warning")
SOURCE = Effect("breaking", LANGUAGES)
BINARIES = Effect("breaking", binary=True)
EVERYTHING = Effect("breaking", LANGUAGES, binary=True)
C_SOURCE = Effect("breaking", ("c",))
BINDINGS_SOURCE = Effect("breaking", ("rust", "java", "python"))
# Only C and Rust tell `const` from mutable, and one integer type from another.
STRICT_SOURCE = Effect("breaking", ("c", "rust"))
# Few programs write a struct's tag or a minor version macro, but those few break.
SELDOM_NAMED = Effect("warning", LANGUAGES)
# C and Python can fill a struct by position, while Rust and Java name each field.
REORDERED_FIELDS = Effect("breaking", ("c", "python"), binary=True)
ADDED_FIELD = Effect("warning", ("rust",))  # A struct literal must name every field.
RENAMED_PARAMETER = Effect("warning", ("python",))  # It may be passed by keyword.
