"""Calls as a timeline in the Trace Event format, which Perfetto and Chrome open."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from cudnngen.errors import InputError
from cudnngen.recordings.trace_reader import Call, is_trace
from cudnngen.recordings.trace_summary import traffic

DETAILS = ("arguments", "status", "result", "reason", "operations", "accesses")


class Timeline:
    def __init__(self, file: TextIO) -> None:
        self.file = file
        self.separator = ""

    def add(self, call: Call) -> None:
        details = {key: call.line[key] for key in DETAILS if key in call.line}
        if call.accesses:
            details["bytes_read"], details["bytes_written"] = traffic(call)
        event = {
            "name": call.label,
            "cat": "failed" if call.failed else "device" if call.accesses else "host",
            "ph": "X",
            "pid": call.process,
            "tid": call.thread,
            "ts": call.time_ns / 1000,
            "dur": call.duration_ns / 1000,
            "args": details,
        }
        self.file.write(f"{self.separator}\n{json.dumps(event)}")
        self.separator = ","


@contextmanager
def timeline(path: Path) -> Iterator[Timeline]:
    """An earlier timeline is replaced only once the new one is whole."""
    if path.is_file() and path.stat().st_size and is_trace(path):
        raise InputError(f"{path} is a trace, so it is left alone", "name a new file")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file")
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        opened = partial.open("w", encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    try:
        with opened as file:
            file.write('{"displayTimeUnit": "ns", "traceEvents": [')
            yield Timeline(file)
            file.write("\n]}\n")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
