"""The time of each plan, and of each function on each set of shapes."""

import json
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from msgspec.structs import replace

from cudnngen.recordings.trace_reader import Call, Timing


@dataclass
class Times:
    calls: int = 0
    host_ns: int = 0
    timed: int = 0
    gpu_ns: int = 0
    doubtful_ns: int = 0  # The part of `gpu_ns` in which the GPU may have been idle.

    def add_timing(self, timing: Timing) -> None:
        self.timed += 1
        self.gpu_ns += timing.gpu.duration_ns
        self.doubtful_ns += timing.overlap_ns


@dataclass
class Layer:
    example: Call
    # The first call in a process loads or compiles kernels, so it is counted apart.
    first: Times = field(default_factory=Times)
    later: Times = field(default_factory=Times)
    first_calls: dict[int, tuple[int, int, int]] = field(default_factory=dict)

    def times_of(self, call: Call) -> Times:
        is_first = self.first_calls.setdefault(call.process, call.key) == call.key
        return self.first if is_first else self.later

    @property
    def rank(self) -> tuple[int, ...]:
        later, first = self.later, self.first
        return later.gpu_ns, later.host_ns, first.gpu_ns, first.host_ns


class Layers:
    def __init__(self) -> None:
        self.found: dict[Hashable, Layer] = {}

    def of(self, call: Call) -> Layer:
        key = identity(call)
        return self.found.get(key) or self.found.setdefault(key, Layer(call))

    def add(self, call: Call) -> None:
        if not call.failed and (call.accesses or call.timed):
            times = self.of(call).times_of(call)
            times.calls += 1
            times.host_ns += call.duration_ns

    def ranked(self) -> list[Layer]:
        return sorted(self.found.values(), key=lambda each: each.rank, reverse=True)


def identity(call: Call) -> Hashable:
    """A program may build one plan many times, with any ids and order of tensors."""
    tensors = Counter(replace(each, id=None) for each in call.accesses if each.is_data)
    graph = call.unknown_plan, call.operations, call.settings
    tuning = call.engine, call.knobs, call.choices, call.options
    text = json.dumps([call.function, graph, tuning], sort_keys=True)
    return text, frozenset(tensors.items())
