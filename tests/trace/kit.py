"""A tracer, with hooks and a program to try it on."""

import json
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from cudnngen import targets
from cudnngen.cli import main
from cudnngen.sources import Source, load
from cudnngen.sources.shipped import shipped_snapshot
from tests.support import PINNED, build_library, cudnn_library_folder, require, run

HERE = Path(__file__).parent
REAL = cudnn_library_folder() / "libcudnn.so.9"
LINKED = (REAL, f"-Wl,-rpath,{REAL.parent}")


def write_tracer(folder, release=PINNED, **options):
    loaded = load(Source(snapshot=shipped_snapshot(release), **options))
    project = targets.render("trace", targets.Bindings(loaded.api, loaded.profile))
    (folder / "src").mkdir(parents=True, exist_ok=True)
    for name, text in project.files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def make(folder, *flags):
    require("make", "cc")
    run("make", "-C", folder, f"CFLAGS=-Werror {' '.join(flags)}")


def calls_in(trace):
    """Strictly: every line is one whole call."""
    text = trace.read_text("ascii")
    assert text.endswith("\n")
    return [json.loads(line, parse_constant=not_json) for line in text.splitlines()]


def not_json(word):
    raise ValueError(word)


def of(function, calls):
    return [each for each in calls if each["function"] == function]


def report(*arguments, status=0):
    result = CliRunner().invoke(main, ["report", *map(str, arguments)])
    assert result.exit_code == status, result.output or result.exception
    return result


def section(result, title):
    (found,) = (p for p in result.stdout.split("\n\n") if p.startswith(title))
    return [" ".join(line.split()) for line in found.splitlines()[1:]]


@dataclass(frozen=True)
class Kit:
    folder: Path
    sanitizers: str | None

    @property
    def program(self):
        return self.folder / "program"

    @property
    def tracer(self):
        return self.folder / "libcudnn_trace.so"

    @property
    def timed_program(self):
        return self.folder / "timed"

    @property
    def flags(self):
        flags = ["-I", str(self.folder)]
        if self.sanitizers:
            flags += [f"-fsanitize={self.sanitizers}", "-fno-sanitize-recover=all"]
        return flags

    def build_timed(self, folder, soname):
        """The program of timed.c, on the mock GPU."""
        mock = folder / soname
        library = ("-shared", "-fPIC", f"-Wl,-soname,{soname}", HERE / "driver.c")
        run("cc", "-Wall", "-Werror", *self.flags, "-o", mock, *library)
        program = (HERE / "timed.c", mock, f"-Wl,-rpath,{folder}", *LINKED)
        run("cc", "-Wall", "-Werror", *self.flags, "-o", folder / "timed", *program)

    def build(self):
        flags = self.flags
        make(write_tracer(self.folder), *flags[2:])
        build_library(self.folder, "hooks", HERE / "hooks.c", flags=flags)
        build_library(self.folder, "device", HERE / "device.c", flags=flags)
        self.build_timed(self.folder, "libcuda.so.1")
        sources = [HERE / "program.c", HERE / "graphs.c"]
        run("cc", "-Wall", "-Werror", *flags, "-o", self.program, *sources, *LINKED)

    def environment(self, trace=None, hooks=False, device=False):
        preload = [self.tracer, *([self.folder / "libdevice.so"] * device)]
        return {
            "LD_PRELOAD": ":".join(map(str, preload)),
            "CUDNN_TRACE_FILE": trace,
            "CUDNN_TRACE_HOOKS": self.folder / "libhooks.so" if hooks else None,
            # A sanitizer's dlopen hides the run path that leads to the sub-libraries.
            "LD_LIBRARY_PATH": REAL.parent if self.sanitizers else None,
            "ASAN_OPTIONS": "verify_asan_link_order=0",
            "TSAN_OPTIONS": "atexit_sleep_ms=0",
        }

    def run(self, *scenario, env=None, status=0, cwd=None, **settings):
        environment = self.environment(**settings) | (env or {})
        return run(self.program, *scenario, env=environment, status=status, cwd=cwd)
