"""A change to an API, and a line of code that it affects."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias, get_args

from cudnngen.diff.effects import SEVERITIES, Effect, Language, Severity, combined

# Both are in the order in which reports show them.
Kind: TypeAlias = Literal["removed", "changed", "deprecated", "added"]
Entity: TypeAlias = Literal[
    "library", "header", "function", "enum", "enumerator", "record", "field",
    "typedef", "constant", "macro", "variable", "other",
]  # fmt: skip

KINDS: tuple[Kind, ...] = get_args(Kind)
ENTITIES: tuple[Entity, ...] = get_args(Entity)
STATUSES = ("breaking", "warning", "guarded")  # Of a use.


class Detail(NamedTuple):
    """One difference within a declaration."""

    text: str  # Empty if the change's kind, such as "removed", says enough.
    effect: Effect
    old: int | str | None = None
    new: int | str | None = None
    keyword: str | None = None  # If set, only calls that pass this keyword break.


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
        return combined([each.effect for each in self.details])

    @property
    def severity(self) -> Severity:
        return self.effect.severity

    @property
    def is_of_file(self) -> bool:
        """Whether a header or a sub-library comes or goes."""
        return self.entity in ("header", "library") and self.kind != "changed"

    @property
    def full_name(self) -> str:
        return f"{self.parent}.{self.name}" if self.entity == "field" else self.name

    @property
    def remarks(self) -> list[str]:
        """The text of each detail, and then any advice."""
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
        """Its place in a report."""
        severity, kind = SEVERITIES.index(self.severity), KINDS.index(self.kind)
        return severity, self.entity != "library", kind, ENTITIES.index(self.entity)


def changed(
    name: str, entity: Entity, details: Iterable[Detail], parent: str | None = None
) -> list[Change]:
    """The change that these details make, if there are any."""
    found = tuple(details)
    return [Change(name, entity, "changed", found, parent)] if found else []


def became(what: str, old: int | str, new: int | str, effect: Effect) -> Detail:
    return Detail(f"{what} was {old}, is now {new}", effect, old, new)


def if_changed(
    what: str, old: int | str, new: int | str, effect: Effect
) -> list[Detail]:
    return [] if old == new else [became(what, old, new, effect)]


class Use(NamedTuple):
    """A place in the user's code that the new release affects."""

    name: str
    file: str
    line: int
    column: int
    language: Language
    syntax: str  # Finer than the language: "cython" and "cmake" are judged as C is.
    severity: Severity  # "breaking" if the line must be edited, not just rebuilt.
    guarded: bool  # It is not compiled with the new release.
    changes: tuple[Change, ...]  # A name may be both changed and deprecated.
    note: str | None = None  # What is particular to this place.

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def status(self) -> str:
        return "guarded" if self.guarded else self.severity

    @property
    def rank(self) -> tuple[int, bool]:
        """A warning with a note calls for an edit, and most others do not."""
        return STATUSES.index(self.status), self.status == "warning" and not self.note

    @property
    def replacement(self) -> str | None:
        return next((c.replacement for c in self.changes if c.replacement), None)

    @property
    def message(self) -> str:
        return "; ".join(filter(None, [*(c.message for c in self.changes), self.note]))


class Scan(NamedTuple):
    files: int
    uses: Sequence[Use]
    unread: Sequence[str] = ()  # Files that mention the library, in another language.
