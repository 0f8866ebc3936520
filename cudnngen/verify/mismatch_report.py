"""What verify found, and how it is printed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import indent

GROUPS = (
    *("build", "enumerators", "constants", "macros", "types", "layouts", "fields"),
    *("variables", "functions", "c++", "exports", "gpu"),
)
MOST_SHOWN = 40


@dataclass
class Report:
    title: str
    # The mismatches of everything that was checked, by group and then by name.
    checked: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, group: str, subject: str, *mismatches: str) -> None:
        known = self.checked.setdefault(group, {}).setdefault(subject, [])
        # A macro has many trials, and only the first that fails is kept.
        known[:] = known or mismatches

    def wrong(self, group: str) -> list[str]:
        return [name for name, found in self.checked.get(group, {}).items() if found]

    def withdraw(self, group: str, subjects: Iterable[str]) -> None:
        for each in subjects:
            self.checked.get(group, {}).pop(each, None)

    def list_names(self, remark: str, names: Sequence[str]) -> None:
        """A note about some names, if there are any."""
        if names:
            more = len(names) - MOST_SHOWN
            listed = ", ".join(names[:MOST_SHOWN]) + f" and {more} more" * (more > 0)
            self.notes.append(f"{len(names)} {remark}: {listed}")

    @property
    def mismatches(self) -> list[str]:
        return [
            f"{subject}: {problem}"
            for group in GROUPS
            for subject, problems in self.checked.get(group, {}).items()
            for problem in problems
        ]

    def lines(self) -> Iterator[str]:
        yield self.title
        yield f"  {'':12}{'checked':>8}{'wrong':>8}"
        for group in GROUPS:
            if subjects := self.checked.get(group):
                yield f"  {group:12}{len(subjects):8}{len(self.wrong(group)):8}"
        yield from (f"  {note}" for note in self.notes)
        mismatches = self.mismatches
        for each in mismatches[:MOST_SHOWN]:
            yield f"  mismatch: {indent(each, '    ').lstrip()}"
        if mismatches[MOST_SHOWN:]:
            yield f"  and {len(mismatches) - MOST_SHOWN} more"

    def __str__(self) -> str:
        return "\n".join(self.lines())
