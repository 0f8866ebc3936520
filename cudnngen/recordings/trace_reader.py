"""A trace file as a stream of calls."""

import codecs
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec

from cudnngen.errors import InputError, warn

FORMAT = 1
LINE_START = b'{"format":1,"function":'

Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]


class Access(msgspec.Struct, frozen=True):
    kind: str
    direction: str | None
    size: Count | None = msgspec.field(name="bytes")


class Handle(msgspec.Struct, frozen=True):
    type: str
    address: str


class Call(msgspec.Struct, frozen=True):
    line: Mapping[str, Any]  # Everything that the file says, for the timeline.
    function: str
    process: Count
    thread: Count
    time_ns: Count
    duration_ns: Count
    accesses: tuple[Access, ...]
    status: Any = None
    failed: bool = False
    reason: str | None = None
    deprecated: bool = False
    operations: tuple[str, ...] = ()
    created: Handle | None = None
    destroyed: Handle | None = None
    release: str | None = None  # Only on the first line of each program.

    @property
    def label(self) -> str:
        """One function runs every graph, so the graph's operations are added."""
        graph = " + ".join(self.operations)
        return f"{self.function} ({graph})" if graph else self.function


def is_trace(path: Path) -> bool:
    with path.open("rb") as file:
        return starts_like_a_call(file.read(2 * len(LINE_START)))


def starts_like_a_call(data: bytes) -> bool:
    """This is also true of an empty file, and of a line that was cut short."""
    return LINE_START.startswith(data.removeprefix(codecs.BOM_UTF8)[: len(LINE_START)])


def read_calls(path: Path) -> Iterator[Call]:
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
                call = parse(line[max(line.rfind(LINE_START), 0) :], path)
            if call:
                yield call
    if damaged:
        others = f", as are {damaged - 1:,} more" if damaged > 1 else ""
        warn(f"{path}:{first_damaged}: a line is cut short or damaged{others}")


def not_a_trace(path: Path) -> InputError:
    hint = "`cudnngen record -o FILE -- COMMAND` writes one"
    return InputError(f"{path} is not a trace", hint)


def parse(line: bytes, path: Path) -> Call | None:
    try:
        fields = json.loads(line.decode("utf-8-sig"))
        if "function" in fields and msgspec.convert(fields["format"], Count) != FORMAT:
            raise InputError(
                f"{path} is in format {fields['format']!r}, and this cudnngen reads "
                f"format {FORMAT}",
                "upgrade cudnngen",
            )
        return msgspec.convert({**fields, "line": fields}, Call)
    except (msgspec.ValidationError, ValueError, KeyError, TypeError, RecursionError):
        return None
