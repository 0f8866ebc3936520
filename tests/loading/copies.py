"""Mock copies of cuDNN, for any machine."""

import os
import shutil
from functools import cache
from pathlib import Path

from tests.support import run

OPENING = Path(__file__).with_name("opening.h").read_text()
MAIN = OPENING + Path(__file__).with_name("mock.c").read_text()
SUBLIBRARIES = ("cudnn_graph", "cudnn_ops", "cudnn_cnn", "cudnn_adv")
PARTS = (*SUBLIBRARIES, "cudnn_heuristic")


def placed(source, folder):
    """The same file in another folder, as a copy that costs nothing if it can."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source.resolve(), folder / source.name)
    except OSError:
        shutil.copy(source, folder)
    return folder / source.name


class Copies:
    def __init__(self, machine, scratch):
        self.machine, self.scratch = machine, scratch
        self.compiled = cache(self.compile)

    def compile(self, source, name, flags):
        file = self.scratch / f"{len(list(self.scratch.iterdir()))}.c"
        file.write_text(source)
        output = file.with_suffix(".library")
        soname = [] if self.machine.is_windows else [f"-Wl,-soname,{name}"]
        run(self.machine.cc, "-shared", "-fPIC", "-o", output, file, *soname, *flags)
        return output

    def library(self, file, source="int number(void) { return 1; }", flags=()):
        file.parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(self.compiled(source, file.name, flags), file))

    def cudnn(self, folder, version=91000, major=9, parts=PARTS, number=1):
        """Gives the main file. Its `cudnnCreate` returns the number of its engines."""
        for stem in parts:
            source = f"int number(void) {{ return {number}; }}"
            self.library(folder / self.machine.file(stem, 9), source)
        main = folder / self.machine.file("cudnn", major)
        return self.library(main, f"#define VERSION {version}\n{MAIN}")
