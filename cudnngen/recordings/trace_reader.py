"""A trace file as a stream of calls."""

import codecs
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cudnngen.errors import InputError, warn

FORMAT = 1
LINE_START = b'{"format":1,"function":'

Kind = TypeVar("Kind")


class Access(NamedTuple):
    kind: str
    direction: str | None
    size: int | None


class Handle(NamedTuple):
    type: str
    address: str


class Call(NamedTuple):
    function: str
    process: int
    thread: int
    time_ns: int
    duration_ns: int
    failure: str | None  # The status, unless it is success.
    reason: str | None
    deprecated: bool
    operations: tuple[str, ...]
    accesses: tuple[Access, ...]
    created: Handle | None
    destroyed: Handle | None
    release: str | None  # On the first line of each program.
    line: Mapping[str, Any]

    @property
    def label(self) -> str:
        """One function runs every graph, so its name alone says little."""
        graph = " + ".join(self.operations)
        return f"{self.function} ({graph})" if graph else self.function


def is_trace(path: Path) -> bool:
    with path.open("rb") as file:
        return starts_like_a_call(file.read(2 * len(LINE_START)))


def starts_like_a_call(data: bytes) -> bool:
    """So does nothing at all, and so does a line that is cut short anywhere."""
    return LINE_START.startswith(data.removeprefix(codecs.BOM_UTF8)[: len(LINE_START)])


def read_calls(path: Path) -> Iterator[Call]:
    damaged = first_damaged = 0
    with path.open("rb") as file:
        # Before a whole line is read, which in another kind of file may be all of it.
        if file.peek().removeprefix(codecs.BOM_UTF8).lstrip()[:1] not in b"{":
            raise not_a_trace(path)
        lines = (each for each in enumerate(file, 1) if each[1].strip())
        for index, (number, line) in enumerate(lines):
            call = parse(line, path)
            if call is None:
                if index == 0 and not starts_like_a_call(line):
                    raise not_a_trace(path)
                damaged, first_damaged = damaged + 1, first_damaged or number
                # After one process died in mid-line, another may have written on.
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
        if "function" in fields and required(fields["format"], int) != FORMAT:
            raise InputError(
                f"{path} is in format {fields['format']!r}, and this cudnngen reads "
                f"format {FORMAT}",
                "upgrade cudnngen",
            )
        return call_of(fields)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def call_of(fields: dict[str, Any]) -> Call:
    return Call(
        function=required(fields["function"], str),
        process=required(fields["process"], int),
        thread=required(fields["thread"], int),
        time_ns=required(fields["time_ns"], int),
        duration_ns=required(fields["duration_ns"], int),
        failure=str(fields["status"]) if fields.get("failed") else None,
        reason=optional(fields.get("reason"), str),
        deprecated=bool(fields.get("deprecated")),
        operations=tuple(required(each, str) for each in fields.get("operations", ())),
        accesses=tuple(map(access_of, fields["accesses"])),
        created=handle_of(fields.get("created")),
        destroyed=handle_of(fields.get("destroyed")),
        release=optional(fields.get("release"), str),
        line=fields,
    )


def access_of(fields: dict[str, Any]) -> Access:
    direction, size = optional(fields["direction"], str), optional(fields["bytes"], int)
    return Access(required(fields["kind"], str), direction, size)


def handle_of(fields: dict[str, Any] | None) -> Handle | None:
    if fields is None:
        return None
    return Handle(required(fields["type"], str), required(fields["address"], str))


def required(value: object, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise TypeError(value)
    if isinstance(value, int) and not 0 <= value < 1 << 64:
        raise ValueError(value)
    return value


def optional(value: object, kind: type[Kind]) -> Kind | None:
    return None if value is None else required(value, kind)
