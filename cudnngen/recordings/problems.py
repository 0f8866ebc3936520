"""Calls that went wrong in one way, with a few examples of what they were about."""

from dataclasses import dataclass, field

from cudnngen.recordings.trace_reader import Call
from cudnngen.recordings.wording import Wording

MOST_EXAMPLES = 5


@dataclass
class Example:
    count: int = 0
    causes: dict[str, None] = field(default_factory=dict)  # An ordered set.


@dataclass
class Problem:
    count: int = 0
    examples: dict[tuple[str, ...], Example] = field(default_factory=dict)

    def add(self, call: Call, wording: Wording) -> None:
        self.count += 1
        subject = tuple(wording.subject(call))
        if len(self.examples) < MOST_EXAMPLES:
            self.examples.setdefault(subject, Example())
        if example := self.examples.get(subject):
            example.count += 1
            if len(example.causes) < MOST_EXAMPLES:
                example.causes |= dict.fromkeys(wording.causes(call.reason))

    @property
    def first_cause(self) -> str:
        causes = (cause for each in self.examples.values() for cause in each.causes)
        return next(causes, "")
