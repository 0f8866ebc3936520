"""Calls as a timeline in the Trace Event format, which Perfetto and Chrome open."""

import codecs
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from cudnngen.errors import InputError
from cudnngen.output import check_replaceable
from cudnngen.recordings.trace_reader import Call, Timing
from cudnngen.recordings.trace_summary import traffic
from cudnngen.recordings.wording import Wording

OPENING = '{"displayTimeUnit": "ns", "traceEvents": ['
DETAILS = (
    *("arguments", "status", "result", "reason", "operations", "settings"),
    *("engine", "knobs", "no_engine", "captured", "tensors", "accesses"),
)
FIRST_TRACK = 2**22  # Linux gives no thread so high an id.
PER_THREAD_STREAM = "0x2"  # It is another stream in each thread.


class Timeline:
    def __init__(self, file: TextIO, wording: Wording) -> None:
        self.file, self.wording = file, wording
        self.separator = ""
        self.tracks: dict[tuple[int, str], int] = {}  # By process and name.

    def write(self, **event: Any) -> None:
        self.file.write(f"{self.separator}\n{json.dumps(event)}")
        self.separator = ","

    def add(self, call: Call) -> None:
        details = {key: call.line[key] for key in DETAILS if key in call.line}
        if call.accesses:
            details["bytes_read"], details["bytes_written"] = traffic(call)
        self.write(
            name=self.wording.label(call),
            cat="failed" if call.failed else "device" if call.accesses else "host",
            ph="X",
            pid=call.process,
            tid=call.thread,
            ts=call.time_ns / 1000,
            dur=call.duration_ns / 1000,
            args=details,
        )

    def add_timing(self, timing: Timing) -> None:
        call, wording = timing.call, self.wording
        self.write(
            name=wording.graph(call) or call.function,
            cat="gpu",
            ph="X",
            pid=call.process,
            tid=self.track(timing),
            ts=timing.gpu.time_ns / 1000,
            dur=timing.gpu.duration_ns / 1000,
            args={
                "tensors": wording.flow(call.accesses),
                "engine": wording.engine(call),
                "called_by": call.thread,
                "called_at": call.time_ns / 1000,
            },
        )

    def track(self, timing: Timing) -> int:
        call, gpu = timing
        name = f"GPU {gpu.device}, stream {gpu.stream or 'default'}"
        if gpu.stream == PER_THREAD_STREAM:
            name = f"GPU {gpu.device}, stream of thread {call.thread}"
        key = call.process, name
        if key not in self.tracks:
            self.tracks[key] = track = FIRST_TRACK + len(self.tracks)
            naming = {"name": "thread_name", "ph": "M", "args": {"name": name}}
            self.write(**naming, pid=call.process, tid=track)
        return self.tracks[key]


def is_timeline(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(2 * len(OPENING)).removeprefix(codecs.BOM_UTF8)
    return start.startswith(OPENING.encode())


@contextmanager
def timeline(path: Path, wording: Wording) -> Iterator[Timeline]:
    """An earlier timeline is replaced only once the new one is whole."""
    check_replaceable(path, "a timeline", is_timeline, "--perfetto")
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
            file.write(OPENING)
            yield Timeline(file, wording)
            file.write("\n]}\n")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
