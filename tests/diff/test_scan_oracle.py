"""The breaking uses are the lines that gcc rejects with the new header alone."""

import re
import subprocess

import pytest

from cudnngen.diff import load_side, report_on
from tests.diff.programs import HELPERS, OPTIONS, Program
from tests.diff.support import write
from tests.support import PINNED, ROOT, cudnn_header, require

FILES = 15
BUILDS = [(), OPTIONS[:1], OPTIONS[1:], OPTIONS]
ERROR = re.compile(r"^(\w+\.[ch]):(\d+):\d+: (?:fatal )?error", re.MULTILINE)


def rejected(folder, release, options):
    command = [
        *("gcc", "-fsyntax-only", "-w", "-ftrack-macro-expansion=0"),
        "-fno-diagnostics-show-caret",
        *("-I", cudnn_header(release).parent, "-idirafter", ROOT / "headers/standins"),
        *(f"-D{each}" for each in options),
        *sorted(each.name for each in folder.glob("*.c")),
    ]
    errors = subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr
    return {(file, int(line)) for file, line in ERROR.findall(errors)}


@pytest.mark.parametrize("seed", range(10))
def test_the_scan_agrees_with_gcc(tmp_path, seed):
    require("gcc")
    releases = "8.9.7.29", (PINNED, "9.29.0.40")[seed % 2]
    sides = [load_side(each) for each in releases]
    old, new = (each.loaded.api for each in sides)
    seven = {each.name for each in load_side("7.6.5").loaded.api.functions}
    write(tmp_path, {"helpers.h": HELPERS})
    for number in range(FILES):
        program = Program(seed * FILES + number, old, new, seven - old.names)
        write(tmp_path, program.files(f"part{number}"))

    broken = set()
    for options in BUILDS:
        before, after = (rejected(tmp_path, each, options) for each in releases)
        broken |= after - before
    uses = report_on(*sides, [tmp_path]).scan.uses
    breaking = {
        (e.file.rpartition("/")[2], e.line) for e in uses if e.status == "breaking"
    }

    assert len(broken) > 50
    assert sum(each.guarded for each in uses) > 50
    assert breaking == broken
