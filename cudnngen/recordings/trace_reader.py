"""A trace file as a stream of calls, and of their times on the GPU."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from cudnngen.errors import InputError, warn

FORMAT = 2  # It added the lines of GPU times. A call's line is still of format 1.
LINE_START = b'{"format":1,"function":'
TIMING_START = b'{"format":2,"function":'
NOT_FINITE = ("nan", "inf")
MALFORMED = msgspec.ValidationError, ValueError, KeyError, TypeError, RecursionError

Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]


class Access(msgspec.Struct, frozen=True):
    kind: str
    direction: str | None
    size: Count | None = msgspec.field(name="bytes")
    name: str | None = None
    shape: tuple[int, ...] | None = None
    strides: tuple[int, ...] = ()
    data_type: str | int | None = None
    id: int | None = None

    @property
    def is_data(self) -> bool:
        """Not scratch space, a scalar on the host, or a buffer that has no shape."""
        return self.kind not in ("workspace", "host", "buffer")


class Handle(msgspec.Struct, frozen=True):
    type: str
    address: str


class Line(msgspec.Struct, frozen=True):
    function: str
    process: Count
    thread: Count
    time_ns: Count

    @property
    def key(self) -> tuple[int, int, int]:
        return self.process, self.thread, self.time_ns


class Call(Line, frozen=True):
    line: Mapping[str, Any]  # Everything that the file says, for the timeline.
    duration_ns: Count
    accesses: tuple[Access, ...]
    arguments: Mapping[str, Any] = {}
    status: Any = None
    failed: bool = False
    reason: str | None = None
    deprecated: bool = False
    operations: tuple[str, ...] = ()
    settings: tuple[Mapping[str, tuple[Any, ...]], ...] = ()
    engine: int | None = None
    knobs: Mapping[str, int] = {}
    tensors: tuple[Access, ...] = ()
    unknown_plan: str | None = None
    plan_text: str | None = None
    no_engine: bool = False
    timed: bool = False
    captured: bool = False
    created: Handle | None = None
    destroyed: Handle | None = None
    # These are only on one line of each program.
    library: str | None = None
    release: str | None = None
    other_release: str | None = None
    # In no file: what earlier calls set on each descriptor, by its parameter here.
    options: Mapping[str, Mapping[str, Any]] = {}

    @property
    def plain_arguments(self) -> list[tuple[str, Any]]:
        """Those that mean something in another run, as addresses do not."""
        given = self.arguments.items()
        return [(name, each) for name, each in given if not is_address(each)]

    @property
    def choices(self) -> list[tuple[str, str | int]]:
        """Enumerators choose an algorithm. Without tensors, integers give shapes."""
        has_tensors = any(each.is_data for each in self.accesses)
        return [
            (name, each)
            for name, each in self.arguments.items()
            if is_enumerator(each) or (isinstance(each, int) and not has_tensors)
        ]


class GpuTime(msgspec.Struct, frozen=True):
    device: Count
    stream: str | None
    time_ns: Count
    duration_ns: Count


class TimingLine(Line, frozen=True):
    gpu: GpuTime


class Timing(NamedTuple):
    call: Call
    gpu: GpuTime

    @property
    def overlap_ns(self) -> int:
        """For so long the host was still in the call, and the GPU may have waited."""
        overlap = self.call.time_ns + self.call.duration_ns - self.gpu.time_ns
        return min(max(overlap, 0), self.gpu.duration_ns)


def is_enumerator(value: object) -> bool:
    return isinstance(value, str) and value.isidentifier() and value not in NOT_FINITE


def is_address(value: object) -> bool:
    if isinstance(value, list):
        return any(map(is_address, value))
    return value is None or (isinstance(value, str) and value.startswith("0x"))


def is_trace(path: Path) -> bool:
    with path.open("rb") as file:
        return starts_like_a_call(file.read(2 * len(LINE_START)))


def starts_like_a_call(data: bytes) -> bool:
    """This is also true of an empty file, and of a line that was cut short."""
    return LINE_START.startswith(data.removeprefix(codecs.BOM_UTF8)[: len(LINE_START)])


def with_timings(
    lines: Iterable[Call | TimingLine], explain: Callable[[Call], Call]
) -> Iterator[Call | Timing]:
    """Each call once it is explained, and again with its time when that follows."""
    awaited = {}
    for line in lines:
        if isinstance(line, Call):
            yield (call := explain(line))
            if call.timed:
                awaited[call.key] = call
        elif line.key in awaited:
            yield Timing(awaited.pop(line.key), line.gpu)


def read_lines(path: Path) -> Iterator[Call | TimingLine]:
    damaged = first_damaged = 0
    with path.open("rb") as file:
        # Checked first, since another kind of file may be one huge line.
        if file.peek().removeprefix(codecs.BOM_UTF8).lstrip()[:1] not in b"{":
            raise not_a_trace(path)
        lines = (each for each in enumerate(file, 1) if each[1].strip())
        for index, (number, line) in enumerate(lines):
            call = parse(line, path)
            if call is None:
                if index == 0 and not starts_like_a_call(line):
                    raise not_a_trace(path)
                damaged, first_damaged = damaged + 1, first_damaged or number
                # If one process died in mid-line, another's line may follow directly.
                start = max(0, line.rfind(LINE_START), line.rfind(TIMING_START))
                call = parse(line[start:], path)
            if call:
                yield call
    if damaged:
        others = f", as are {damaged - 1:,} more" if damaged > 1 else ""
        warn(f"{path}:{first_damaged}: a line is cut short or damaged{others}")


def not_a_trace(path: Path) -> InputError:
    hint = "`cudnngen record -o FILE -- COMMAND` writes one"
    return InputError(f"{path} is not a trace", hint)


def parse(line: bytes, path: Path) -> Call | TimingLine | None:
    try:
        fields = json.loads(line.decode("utf-8-sig"))
        if "function" in fields and msgspec.convert(fields["format"], Count) > FORMAT:
            raise InputError(
                f"{path} is in format {fields['format']!r}, and this cudnngen reads "
                f"formats up to {FORMAT}",
                "upgrade cudnngen",
            )
        if fields["format"] == 2:
            return msgspec.convert(fields, TimingLine)
        return msgspec.convert({**fields, "line": fields}, Call)
    except MALFORMED:
        return None
