"""A run that gets a signal at each step of writing its files."""

import itertools
import os
import signal
import sys

import pytest

from cudnngen.output import Manifest, Output, write
from cudnngen.signals import STOPS, exit_on_stops

STEPS = ("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir")
OLD = {"same": "same", "changed": "old", "gone/removed": "old"}
NEW = {"same": "same", "changed": "new", "deep/added": "new"}
LATER = {"same": "same", "changed": "later", "deep/added": "later"}
OTHER = {"other": "other"}


def generate(root, files):
    manifest = Manifest(
        target="python",
        name="lib",
        version="1",
        library="lib",
        package=None,
        ir_hash="",
        files=sorted(files),
        types={},
    )
    write([Output(root / name, files, manifest) for name in ("first", "second")])


def tree(root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root): path.read_text() for path in files}


def finished(root, files):
    generate(root, files)
    (root / "first" / ".notes.1.new").write_text("the user's own")
    return tree(root)


def signalled(root, step, number):
    """The exit status of a run that gets the signal before that step."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status, steps = 1, itertools.count()

    def watch(event, arguments):
        if event in STEPS and next(steps) == step:
            os.kill(os.getpid(), number)

    try:
        for each in STOPS:
            signal.signal(each, signal.SIG_DFL)
        exit_on_stops()
        sys.addaudithook(watch)
        generate(root, NEW)
        status = 0
    except SystemExit as stop:
        status = stop.code
    finally:
        os._exit(status)


def interrupted_runs(tmp_path, number, expected_status):
    for step in itertools.count():
        root = tmp_path / str(step)
        finished(root, OLD)
        if (status := signalled(root, step, number)) == 0:
            assert step > 20
            return
        assert status == expected_status
        yield root


@pytest.mark.parametrize("number", STOPS)
def test_every_file_changes_or_none(tmp_path, number):
    old, new = finished(tmp_path / "old", OLD), finished(tmp_path / "new", NEW)
    trees = [tree(root) for root in interrupted_runs(tmp_path, number, 128 + number)]
    assert all(each in (old, new) for each in trees)
    assert old in trees and new in trees


@pytest.mark.parametrize("files", [NEW, OLD, LATER, OTHER])
def test_the_run_after_a_kill_leaves_what_a_first_run_would(tmp_path, files):
    expected = finished(tmp_path / "expected", files)
    for root in interrupted_runs(tmp_path, signal.SIGKILL, -signal.SIGKILL):
        assert (root / "first" / "changed").read_text() in ("old", "new")
        generate(root, files)
        assert tree(root) == expected
