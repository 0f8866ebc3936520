"""How a report names graphs, tensors and reasons. The library's profile knows them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from cudnngen.profiles.trace_section import Pattern, TraceWording
from cudnngen.recordings.trace_reader import Access, Call

LONGEST_LIST = 6  # Of operations. A longer one is given as counts.


class Wording:
    def __init__(self, rules: TraceWording) -> None:
        self.rules = rules

    def label(self, call: Call) -> str:
        """One function runs every graph, so the kind of graph is added."""
        if not call.operations:
            return call.function
        graph = self.pattern(call) or joined(call.operations)
        return f"{call.function} ({graph})"

    def pattern(self, call: Call) -> str | None:
        fitting = (each.name for each in self.rules.patterns if fits(call, each))
        return next(fitting, None)

    def graph(self, call: Call) -> str:
        """Its operations, with their settings unless they are many."""
        if pattern := self.pattern(call):
            return pattern
        if len(call.operations) > LONGEST_LIST:
            return joined(call.operations)
        pairs = zip_longest(call.operations, call.settings[: len(call.operations)])
        return " + ".join(
            f"{name}({self.members(sorted(settings.items()))})" if settings else name
            for name, settings in pairs
        )

    def layer(self, call: Call) -> str:
        name = self.graph(call) or call.function
        parts = name, self.flow(call.accesses), self.engine(call)
        return "  ".join(filter(None, parts))

    def details(self, call: Call) -> list[str]:
        options = (
            (f"{parameter}.{name}", value)
            for parameter, given in call.options.items()
            for name, value in given.items()
        )
        return [self.members([each]) for each in (*call.knobs.items(), *options)]

    def members(self, pairs: Iterable[tuple[str, Any]]) -> str:
        return " ".join(f"{self.short(key)}={self.short(each)}" for key, each in pairs)

    def short(self, value: Any, separator: str = ",") -> str:
        if isinstance(value, dict):
            return self.short(list(value.values()), separator)
        if isinstance(value, list | tuple):  # Within a list, it may be a fraction.
            return separator.join(self.short(each, "/") for each in value)
        text = str(value)
        prefix = next(filter(text.startswith, self.rules.prefixes), "")
        return text.removeprefix(prefix).lower() if prefix else text

    def engine(self, call: Call) -> str:
        if call.engine is not None:
            return f"engine {call.engine}"
        if call.unknown_plan:
            return f"plan {call.unknown_plan}"
        return self.members(call.choices)

    def flow(self, tensors: Iterable[Access]) -> str:
        """Inputs, then outputs. A type holds until another is named."""
        shown = [each for each in tensors if each.is_data]
        sides = [
            Counter(
                (self.short(each.data_type or ""), outline(each))
                for each in shown
                if (each.direction in ("in", None)) == is_input
            )
            for is_input in (True, False)
        ]
        latest, texts = "", []
        for side in filter(None, sides):
            items = []
            for (type_, shape), count in side.items():
                named = f"{type_} " if type_ and type_ != latest else ""
                items.append(f"{named}{shape}" + f" *{count}" * (count > 1))
                latest = type_ or latest
            texts.append(", ".join(items))
        return " -> ".join(texts)

    def subject(self, call: Call) -> Iterator[str]:
        """What a call that went wrong was about, as lines."""
        if call.operations:
            engine = "" if call.engine is None else f", {self.engine(call)}"
            yield self.graph(call) + engine
        if call.failed and (given := self.members(call.plain_arguments)):
            yield given
        for parameter, options in call.options.items():
            yield f"{parameter}: {self.members(options.items())}"
        for each in (*call.tensors, *call.accesses):
            if each.shape and each.kind != "host":
                name = self.short(each.name or each.kind)
                strides = (
                    f", strides {self.short(each.strides)}" if each.strides else ""
                )
                yield f"{name}: {self.short(each.data_type)} {size(each)}{strides}"

    def causes(self, reason: str | None) -> tuple[str, ...]:
        """The library may wrap each cause in the calls that led to it."""
        pattern = self.rules.causes
        found = (
            [each[1] for each in re.finditer(pattern, reason or "")] if pattern else []
        )
        lines = found or (reason or "").splitlines()
        return tuple(dict.fromkeys(each.strip() for each in lines if each))


def fits(call: Call, pattern: Pattern) -> bool:
    if any(call.operations.count(name) < n for name, n in pattern.operations.items()):
        return False
    modes = [mode for each in call.settings for mode in each.get("mode", ())]
    # Older traces have no settings.
    return not call.settings or all(each in modes for each in pattern.modes)


def joined(operations: tuple[str, ...]) -> str:
    if len(operations) <= LONGEST_LIST:
        return " + ".join(operations)
    counts = Counter(operations).items()
    return " + ".join(name + f" *{count}" * (count > 1) for name, count in counts)


def size(tensor: Access) -> str:
    return "x".join(map(str, tensor.shape or ()))


def outline(tensor: Access) -> str:
    """Its shape, and the order of its axes in memory unless that is the shape's."""
    if not tensor.shape:
        return "?"
    steps = enumerate(zip(tensor.shape, tensor.strides, strict=False))
    strides = {axis: stride for axis, (length, stride) in steps if length > 1}
    order = sorted(strides, key=lambda axis: -strides[axis])
    if order == sorted(order):
        return size(tensor)
    return f"{size(tensor)}/{''.join(map(str, order))}"
