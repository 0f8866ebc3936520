"""The `#if`s that enclose each line of C. Their conditions are never evaluated."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise


@dataclass
class Conditional:
    named: set[str] = field(default_factory=set)  # By any of its branches so far.
    probed: set[str] = field(default_factory=set)  # With `#ifdef` or `defined`.
    is_disabled: bool = False  # `#if 0` makes a comment of its branch.


class Conditionals:
    def __init__(self) -> None:
        self.open: list[Conditional] = []

    def read(self, line: Sequence[str]) -> None:
        match line:
            case ["#", "if" | "ifdef" | "ifndef" as directive, *condition]:
                self.open.append(Conditional())
                self.enter_branch(directive, condition)
            case ["#", directive, *condition] if self.open and directive[:2] == "el":
                self.enter_branch(directive, condition)
            case ["#", "endif", *_] if self.open:
                self.open.pop()

    def enter_branch(self, directive: str, condition: Sequence[str]) -> None:
        innermost = self.open[-1]
        innermost.is_disabled = condition == ["0"]
        innermost.named.update(condition)
        words = ["defined"] * directive.endswith("def")
        words += [each for each in condition if each != "("]
        innermost.probed.update(b for a, b in pairwise(words) if a == "defined")

    @property
    def named(self) -> frozenset[str]:
        return frozenset(name for each in self.open for name in each.named)

    @property
    def probed(self) -> frozenset[str]:
        return frozenset(name for each in self.open for name in each.probed)

    @property
    def is_disabled(self) -> bool:
        return any(each.is_disabled for each in self.open)
