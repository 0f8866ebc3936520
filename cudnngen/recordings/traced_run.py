"""`cudnngen record`: building the tracer, and running a command under it."""

import hashlib
import json
import os
import platform
import re
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from cudnngen import targets
from cudnngen.errors import InputError, note, warn
from cudnngen.output import check_replaceable, commit
from cudnngen.recordings.trace_reader import is_trace
from cudnngen.sources.cache import cached

# `make` would read these, but they are meant for the user's own project.
FOREIGN_SETTINGS = ("CFLAGS", "CPPFLAGS", "LDFLAGS", "MAKEFLAGS", "LD_PRELOAD")


def check_request(file: Path, command: Sequence[str]) -> None:
    if platform.system() != "Linux":
        raise InputError("tracing needs LD_PRELOAD, so it works on Linux only")
    check_program(command[0])
    if file.is_file():
        check_replaceable(file, "a trace", is_trace, "-o")


def check_program(name: str) -> None:
    """Finds out if `exec` would fail, before the earlier trace is emptied."""
    path = shutil.which(name)
    if not path:
        raise InputError(f"{name}: no such command, or it is not executable")
    if not os.access(path, os.R_OK):
        return
    with open(path, "rb") as file:
        first = file.readline(256)
    if script := re.match(rb"#![ \t]*([^ \t\n]+)", first):
        interpreter = os.fsdecode(script[1])
        if not os.path.exists(interpreter):
            hint = "save it with LF line ends" if interpreter.endswith("\r") else None
            message = f"{name}: its interpreter {interpreter!r} is missing"
            raise InputError(message, hint)
    elif b"\0" not in first:
        hint = "give it a #! line with nothing before it, or name its interpreter"
        raise InputError(f"{name}: it is text, and does not start with #!", hint)


def built_tracer(bindings: targets.Bindings) -> Path:
    files = targets.render("trace", bindings).files
    name = f"lib{bindings.library.stem}_trace.so"
    # Different kinds of machine may share a home folder, and so the cache.
    inputs = json.dumps([files, platform.machine(), platform.libc_ver()])
    key = hashlib.sha256(inputs.encode()).hexdigest()[:16]
    return cached("tracer", key, partial(build, files, name)) / name


def build(files: Mapping[str, str], name: str, entry: Path, scratch: Path) -> None:
    if not shutil.which("make"):
        raise InputError("building the tracer needs make and a C compiler")
    note(f"building {name}, once")
    commit({scratch / path: text for path, text in files.items()})
    settings = {k: v for k, v in os.environ.items() if k not in FOREIGN_SETTINGS}
    made = subprocess.run(
        ["make", "-s"], cwd=scratch, env=settings, capture_output=True, errors="replace"
    )
    if made.returncode:
        hint = "CC chooses the C compiler"
        raise InputError(f"cannot build {name}:\n{made.stderr.strip()}", hint)
    (scratch / name).rename(entry / name)


def preloading(tracer: Path) -> dict[str, str]:
    """The variables that preload the tracer. It replaces another of its name."""
    tracer = tracer.absolute()
    earlier = re.findall(r"[^ :]+", os.environ.get("LD_PRELOAD", ""))
    kept = [each for each in earlier if Path(each).name != tracer.name]
    if re.search(r"[:;$]", str(tracer)):
        hint = "CUDNNGEN_CACHE chooses another folder"
        raise InputError(f"the system's loader cannot take the path {tracer}", hint)
    if " " not in str(tracer):
        return {"LD_PRELOAD": ":".join([*kept, str(tracer)])}
    # A space ends a path in LD_PRELOAD, but not in LD_LIBRARY_PATH.
    folders = filter(None, [str(tracer.parent), os.environ.get("LD_LIBRARY_PATH")])
    return {
        "LD_PRELOAD": ":".join([*kept, tracer.name]),
        "LD_LIBRARY_PATH": ":".join(folders),
    }


def start_afresh(file: Path) -> str:
    """Empties the file, since the tracer appends. Returns its path, or else ""."""
    try:
        if not file.is_fifo():  # A pipe's reader would stop as soon as we closed it.
            file.write_bytes(b"")
    except OSError as error:
        warn(f"cannot write {file}: {error.strerror}; running on without it")
        return ""
    return str(file.absolute())


def become(command: Sequence[str], settings: Mapping[str, str]) -> NoReturn:
    """Replaces this process, so the command gets signals and sets the status."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execvpe(command[0], list(command), {**os.environ, **settings})
