"""Options that are declared once, as fields, for the command line and cudnngen.toml."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Option:
    help: str
    value: str | None = None  # What the help calls its value. A flag has none.
    kind: Callable[[str], object] = str  # Makes the field's value from its text.
    short: str | None = None
    repeats: bool = False

    def as_field(self, default: object) -> Any:
        return field(default=default, metadata={Option: self})


def flag(help: str) -> Any:
    return Option(help).as_field(False)


def one(
    value: str, help: str, short: str | None = None, kind: Callable[[str], Any] = str
) -> Any:
    return Option(help, value, kind_of(value, kind), short).as_field(None)


def many(
    value: str, help: str, short: str | None = None, kind: Callable[[str], Any] = str
) -> Any:
    return Option(help, value, kind_of(value, kind), short, repeats=True).as_field(())


def kind_of(
    value: str, default: Callable[[str], object] = str
) -> Callable[[str], object]:
    return Path if value.endswith(("FILE", "DIR", "PATH")) else default


def options_of(holder: Any) -> dict[str, Option]:
    """The options of a dataclass, by field. Those that are an `InitVar` count too."""
    fields = holder.__dataclass_fields__.values()
    return {each.name: each.metadata[Option] for each in fields if each.metadata}


def spelled(name: str) -> str:
    """How users write the option for a field: `no-docs` for `no_docs`."""
    return name.replace("_", "-")
