"""The graph package of releases other than the one in generated/."""

import sys

import pytest

from tests.support import run
from tests.support.graphs import NEWEST
from tests.support.python import generate, run_program

DESCRIBE = """
    from cudnn_sys import checked, graph
    try:
        graph.Device.from_json("{}")
    except checked.CudnnError as error:
        print(error)
"""


def package_of(version, folder):
    generate(folder, "--cudnn", version, "--no-docs")
    return folder / "cudnn_sys" / "graph"


@pytest.mark.parametrize("version", ["9.0.0.312", NEWEST])
def test_it_imports_and_passes_black_and_ruff(version, tmp_path):
    package = package_of(version, tmp_path)
    run(sys.executable, "-m", "black", "--check", "--diff", "--fast", package)
    rules = ("--select", "E,F,W,I,B,UP,SIM,C4,RET", "--ignore", "E501")
    rules += ("--target-version", "py310")
    run(sys.executable, "-m", "ruff", "check", "--no-cache", *rules, package)
    if version == NEWEST:  # The library that is installed is too old for it.
        run_program("from cudnn_sys import graph", tmp_path)
    else:
        assert "cannot describe a device" in run_program(DESCRIBE, tmp_path).stdout


def test_release_8_has_none(tmp_path):
    assert not package_of("8.9.7.29", tmp_path).exists()
