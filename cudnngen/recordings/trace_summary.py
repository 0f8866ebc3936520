"""The totals of a trace. Their size does not grow with the number of calls."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from cudnngen.recordings.layers import Layers
from cudnngen.recordings.problems import Problem
from cudnngen.recordings.terminal import printable
from cudnngen.recordings.trace_reader import Call, Handle, Timing
from cudnngen.recordings.wording import Wording

LARGEST = 5


@dataclass
class Usage:
    calls: int = 0
    failures: int = 0
    host_ns: int = 0
    gpu_ns: int = 0  # Without each layer's first call.
    bytes_read: int = 0
    bytes_written: int = 0

    def add(self, call: Call) -> None:
        self.calls += 1
        self.failures += call.failed
        self.host_ns += call.duration_ns
        read, written = traffic(call)
        self.bytes_read += read
        self.bytes_written += written


def traffic(call: Call) -> tuple[int, int]:
    """Bytes of device memory read and written, without scratch space."""
    read = written = 0
    for each in () if call.failed else call.accesses:
        if each.size and each.kind not in ("workspace", "host"):
            read += each.size * (each.direction in ("in", "inout"))
            written += each.size * (each.direction in ("out", "inout"))
    return read, written


def workspace(call: Call) -> int:
    used = () if call.failed else call.accesses
    return sum(each.size or 0 for each in used if each.kind == "workspace")


@dataclass
class Summary:
    wording: Wording
    layers: Layers = field(default_factory=Layers)
    total: Usage = field(default_factory=Usage)
    by_label: dict[str, Usage] = field(default_factory=lambda: defaultdict(Usage))
    functions: Counter[str] = field(default_factory=Counter)
    deprecated: Counter[str] = field(default_factory=Counter)
    failures: dict[tuple[str, str], Problem] = field(  # By function and status.
        default_factory=lambda: defaultdict(Problem)
    )
    no_engine: Problem = field(default_factory=Problem)
    workspaces: Counter[tuple[int, str]] = field(default_factory=Counter)
    balances: Counter[tuple[int, Handle]] = field(default_factory=Counter)
    unsized: int = 0  # Accesses of unknown size, which the byte counts leave out.
    captured: int = 0
    unfinished: int = 0  # Timed calls whose time has not followed.
    release: str | None = None
    other_release: str | None = None

    def add(self, call: Call) -> None:
        label = self.wording.label(call)
        self.total.add(call)
        self.by_label[label].add(call)
        self.layers.add(call)
        self.captured += call.captured
        self.unfinished += call.timed
        self.functions[call.function] += 1
        self.release = self.release or call.release
        self.other_release = self.other_release or call.other_release
        if call.deprecated:
            self.deprecated[call.function] += 1
        if call.no_engine:
            self.no_engine.add(call, self.wording)
        if call.failed:
            self.failures[call.function, str(call.status)].add(call, self.wording)
        else:
            self.unsized += sum(each.size is None for each in call.accesses)
        if size := workspace(call):
            self.workspaces[size, label] += 1
            if len(self.workspaces) > LARGEST:
                del self.workspaces[min(self.workspaces)]
        for handle, change in ((call.created, 1), (call.destroyed, -1)):
            if handle:
                self.balance((call.process, handle), change)

    def add_timing(self, timing: Timing) -> None:
        self.unfinished -= 1
        layer = self.layers.of(timing.call)
        times = layer.times_of(timing.call)
        times.add_timing(timing)
        if times is layer.later:
            for usage in (self.total, self.by_label[self.wording.label(timing.call)]):
                usage.gpu_ns += timing.gpu.duration_ns

    def balance(self, key: tuple[int, Handle], change: int) -> None:
        # It is a count, since one thread's line may show an address being reused before
        # another thread's line shows that it was freed.
        self.balances[key] += change
        if not self.balances[key]:
            del self.balances[key]

    @property
    def gap(self) -> str | None:
        """Why the trace cannot show that a function is not called."""
        if not self.total.calls:
            return (
                "holds no calls. Either the program did not use the library, or it "
                "links it statically, or it runs where LD_PRELOAD does not reach, such "
                "as in a container"
            )
        if self.other_release:
            return printable(
                f"may lack calls. It was recorded for release {self.release}, and the "
                f"program used {self.other_release}. Give `record` that release"
            )
        return None

    @property
    def leaks(self) -> Counter[str]:
        # A child that destroys what it inherited has a negative balance.
        return Counter(handle.type for _, handle in self.balances.elements())
