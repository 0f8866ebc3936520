"""The totals of a trace. Their size does not grow with the number of calls."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from cudnngen.recordings.trace_reader import Call, Handle

LARGEST = 5


@dataclass
class Usage:
    calls: int = 0
    failures: int = 0
    duration_ns: int = 0
    bytes_read: int = 0
    bytes_written: int = 0

    def add(self, call: Call) -> None:
        self.calls += 1
        self.failures += call.failed
        self.duration_ns += call.duration_ns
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
    total: Usage = field(default_factory=Usage)
    by_label: dict[str, Usage] = field(default_factory=lambda: defaultdict(Usage))
    functions: Counter[str] = field(default_factory=Counter)
    deprecated: Counter[str] = field(default_factory=Counter)
    failures: Counter[tuple[str, str]] = field(default_factory=Counter)
    # The first reason that was given for each of the failures.
    reasons: dict[tuple[str, str], str] = field(default_factory=dict)
    workspaces: Counter[tuple[int, str]] = field(default_factory=Counter)
    balances: Counter[tuple[int, Handle]] = field(default_factory=Counter)
    unsized: int = 0  # Accesses of unknown size, which the byte counts leave out.
    release: str | None = None

    def add(self, call: Call) -> None:
        self.total.add(call)
        self.by_label[call.label].add(call)
        self.functions[call.function] += 1
        self.release = self.release or call.release
        if call.deprecated:
            self.deprecated[call.function] += 1
        if call.failed:
            failure = call.function, str(call.status)
            self.failures[failure] += 1
            if call.reason:
                self.reasons.setdefault(failure, call.reason)
        else:
            self.unsized += sum(each.size is None for each in call.accesses)
        if size := workspace(call):
            self.workspaces[size, call.label] += 1
            if len(self.workspaces) > LARGEST:
                del self.workspaces[min(self.workspaces)]
        for handle, change in ((call.created, 1), (call.destroyed, -1)):
            if handle:
                self.balance((call.process, handle), change)

    def balance(self, key: tuple[int, Handle], change: int) -> None:
        # It is a count, since one thread's line may show an address being reused before
        # another thread's line shows that it was freed.
        self.balances[key] += change
        if not self.balances[key]:
            del self.balances[key]

    @property
    def leaks(self) -> Counter[str]:
        # A child that destroys what it inherited has a negative balance.
        return Counter(handle.type for _, handle in self.balances.elements())
