"""A change, and what it does to those who depend on the API."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias, get_args

# Each is listed in the order in which reports show it.
Severity: TypeAlias = Literal["breaking", "warning", "compatible"]
Kind: TypeAlias = Literal["removed", "changed", "deprecated", "added"]
Entity: TypeAlias = Literal[
    "library", "function", "enum", "enumerator", "record", "field", "typedef",
    "constant", "macro", "other",
]  # fmt: skip
Language: TypeAlias = Literal["c", "rust", "java", "python"]  # "c" covers C++ and CUDA.

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
KINDS: tuple[Kind, ...] = get_args(Kind)
ENTITIES: tuple[Entity, ...] = get_args(Entity)
LANGUAGES: tuple[Language, ...] = get_args(Language)


@dataclass(frozen=True)
class Effect:
    severity: Severity
    source: tuple[Language, ...] = ()  # Where code may have to be edited.
    binary: bool = False  # What was built or generated earlier goes wrong.

    @staticmethod
    def of_all(effects: Iterable[Effect]) -> Effect:
        listed = list(effects)
        return Effect(
            min((each.severity for each in listed), key=SEVERITIES.index),
            tuple(one for one in LANGUAGES if any(one in e.source for e in listed)),
            any(each.binary for each in listed),
        )

    @property
    def breaks(self) -> list[str]:
        return ["source"] * bool(self.source) + ["binary"] * self.binary

    @property
    def languages(self) -> tuple[Language, ...]:
        return LANGUAGES if self.binary else self.source


HARMLESS = Effect("compatible")
NOTABLE = Effect("warning")
BREAKS_SOURCE = Effect("breaking", LANGUAGES)
BREAKS_BINARIES = Effect("breaking", binary=True)
BREAKS_BOTH = Effect("breaking", LANGUAGES, binary=True)


@dataclass(frozen=True)
class Detail:
    """One difference within a declaration."""

    text: str  # "" where the change's kind says it all.
    effect: Effect
    old: int | str | None = None
    new: int | str | None = None
    keyword: str | None = None  # It affects only calls that pass this by name.


@dataclass(frozen=True)
class Change:
    name: str
    entity: Entity
    kind: Kind
    details: tuple[Detail, ...]
    parent: str | None = None  # The enum of an enumerator, the record of a field.
    replacement: str | None = None  # A name in the new API.
    note: str | None = None

    @cached_property
    def effect(self) -> Effect:
        return Effect.of_all(each.effect for each in self.details)

    @property
    def severity(self) -> Severity:
        return self.effect.severity

    @property
    def full_name(self) -> str:
        return f"{self.parent}.{self.name}" if self.entity == "field" else self.name

    @property
    def remarks(self) -> list[str]:
        """What there is to say beyond its kind: the details, then what to do."""
        advice = self.replacement and f"use {self.replacement}"
        if advice and self.note:
            advice = self.note if advice in self.note else f"{advice}: {self.note}"
        texts = [*(each.text for each in self.details), advice or self.note]
        return [each for each in texts if each]

    @property
    def message(self) -> str:
        said = f"{self.full_name} is {self.kind}"
        return f"{said}: {'; '.join(self.remarks)}" if self.remarks else said

    @property
    def rank(self) -> tuple[int, ...]:
        return (
            SEVERITIES.index(self.severity),
            self.entity != "library",
            KINDS.index(self.kind),
            ENTITIES.index(self.entity),
        )


def changed(
    name: str, entity: Entity, details: Iterable[Detail], parent: str | None = None
) -> list[Change]:
    """The change that these details make, if there are any."""
    found = tuple(details)
    return [Change(name, entity, "changed", found, parent)] if found else []


def became(what: str, old: int | str, new: int | str, effect: Effect) -> Detail:
    return Detail(f"{what} was {old}, is now {new}", effect, old, new)
