"""What verify found, and how it is printed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import indent

GROUPS = (
    *("build", "enumerators", "constants", "macros", "types", "layouts", "fields"),
    *("functions", "c++", "exports", "gpu"),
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
                wrong = sum(map(bool, subjects.values()))
                yield f"  {group:12}{len(subjects):8}{wrong:8}"
        yield from (f"  {note}" for note in self.notes)
        mismatches = self.mismatches
        for each in mismatches[:MOST_SHOWN]:
            yield f"  mismatch: {indent(each, '    ').lstrip()}"
        if mismatches[MOST_SHOWN:]:
            yield f"  and {len(mismatches) - MOST_SHOWN} more"

    def __str__(self) -> str:
        return "\n".join(self.lines())
