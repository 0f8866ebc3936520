"""Runs one of this folder's programs, with its calls timed on the GPU."""

import json
import os
import sys
from pathlib import Path

import harness

HERE = Path(__file__).resolve().parent
# Set this variable to keep the traces.
FOLDER = Path(os.environ.get("KEEP_TRACES_IN", harness.SCRATCH.name))


class Traced:
    def __init__(self, name, program, *arguments, env=None):
        self.folder = FOLDER / name
        self.folder.mkdir(parents=True)
        settings = {
            "LD_PRELOAD": str(HERE / "tracer" / "libcudnn_trace.so"),
            "CUDNN_TRACE_FILE": str(self.folder / "trace.jsonl"),
            "CUDNN_TRACE_GPU_TIME": "1",
        }
        command = sys.executable, HERE / program, *arguments, self.folder
        self.printed = harness.run(*command, env=settings | (env or {}))
        calls = {}
        for line in (self.folder / "trace.jsonl").read_text().splitlines():
            fields = json.loads(line)
            calls.setdefault((fields["thread"], fields["time_ns"]), {}).update(fields)
        self.calls = list(calls.values())
        self.timed = [each for each in self.calls if each.get("timed")]
