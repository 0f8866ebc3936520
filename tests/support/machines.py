"""A machine that generated bindings run on. tests/platforms adds emulated ones."""

import os
import shutil
import sys
from pathlib import Path

from tests.support import cudnn_library_folder, require, run
from tests.support.java import QUICK_JVM
from tests.support.rust import build_program

# A program starts with only these of our own environment's variables.
KEPT = ("SYSTEMROOT", "TEMP", "TMP", "TMPDIR")
UTF8 = {"LC_ALL": "C.UTF-8", "PYTHONUTF8": "1", "CUDA_VISIBLE_DEVICES": ""}


class Machine:
    """The one that pytest runs on."""

    name = "here"
    is_windows = sys.platform == "win32"
    is_emulated = False
    cc = "gcc" if is_windows else "cc"
    python = Path(sys.executable)
    java = shutil.which("java")
    environment = Path(sys.prefix)  # It holds NVIDIA's wheels.

    def prepare(self):
        require(self.cc)

    @property
    def site(self):
        return cudnn_library_folder().parents[2]

    @property
    def cudnn(self):
        """The real library's main file."""
        inner = "bin" if self.is_windows else "lib"
        return self.site / "nvidia" / "cudnn" / inner / self.file("cudnn", 9)

    @property
    def loader_path(self):
        return "PATH" if self.is_windows else "LD_LIBRARY_PATH"

    def file(self, stem, version=None):
        if self.is_windows:
            return f"{stem}.dll" if version is None else f"{stem}64_{version}.dll"
        return f"lib{stem}.so" if version is None else f"lib{stem}.so.{version}"

    def text(self, value):
        """An argument or a variable, as a program there must be given it."""
        if isinstance(value, list):
            return (";" if self.is_windows else ":").join(map(self.text, value))
        return str(value)

    def run(self, *command, env=None, **options):
        variables = {name: self.text(value) for name, value in (env or {}).items()}
        cleared = {name: None for name in os.environ if name not in KEPT}
        command, variables = self.launched([*map(self.text, command)], variables)
        return run(*command, env=cleared | UTF8 | variables, **options)

    def launched(self, command, variables):
        return command, variables

    def build_rust(self, folder, source, *crates):
        return build_program(folder, source, *crates)

    def java_command(self, program, project):
        """How to start a compiled program that uses a packaged project."""
        options = [*QUICK_JVM, "-ea", "-Dfile.encoding=UTF-8"]
        classpath = ["-cp", [*program.classpath]]
        return [self.java, *options, *self.jni(program, project), *classpath]

    def jni(self, program, project):
        return []  # The jar holds this machine's.
