"""The toy library: its bindings and its programs, each built once for a test run."""

import sys
from functools import cached_property
from pathlib import Path

from cudnngen.plans import checked_api
from cudnngen.sources import Source, load
from tests.scenarios import writers
from tests.scenarios.script import sections
from tests.support import build_library, cudnngen, java, run, rust

LIBRARY = Path(__file__).with_name("library")
HEADER, PROFILE = LIBRARY / "toy.h", LIBRARY / "toy.toml"
SOURCE = ("--header", HEADER, "--profile", PROFILE)


def toy_api():
    loaded = load(Source(header=HEADER, profile=PROFILE))
    return checked_api(loaded.api, loaded.profile)


class Build:
    def __init__(self, folder):
        self.folder, self.bindings = folder, folder / "bindings"
        self.notes = cudnngen(*self.command, *SOURCE, "-o", self.bindings).stderr
        self.env = {"TOY_LIBRARY": build_library(folder, "toy", LIBRARY / "toy.c")}
        self.source = folder / self.writer.prelude
        self.source.write_text(self.writer(toy_api()).program(), "utf-8")

    @cached_property
    def played(self):
        return self.run(status=None)

    def transcript(self, title):
        """What one scenario printed. There is none if an earlier one crashed."""
        return dict(sections(self.played.stdout)).get(title, [])


class PythonBuild(Build):
    command, writer = ("python",), writers.Python

    def run(self, *arguments, **options):
        env = self.env | {"PYTHONPATH": self.bindings, "PYTHONUTF8": 1}
        return run(sys.executable, "-u", self.source, *arguments, env=env, **options)


class RustBuild(Build):
    command, writer = ("rust",), writers.Rust

    def __init__(self, folder):
        super().__init__(folder)
        self.crate = self.bindings / "checked"
        self.program = rust.build_program(folder / "program", self.source, self.crate)

    def run(self, *arguments, **options):
        return run(self.program, *arguments, env=self.env, **options)


class JavaBuild(Build):
    # The generated code has a variable named `call`, which could hide this package.
    command, writer = ("java", "--package", "call.x"), writers.Java

    def __init__(self, folder):
        super().__init__(folder)
        self.classpath = java.package(self.bindings)
        self.program = java.compile_program(folder, self.classpath, self.source)

    def run(self, *arguments, **options):
        utf8 = ["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"]
        return self.program.run(*arguments, options=utf8, env=self.env, **options)
