"""The trace file, whatever the program does and wherever the file is."""

import os
import signal
import subprocess
from collections import Counter

import pytest

from tests.support import require, run
from tests.trace.kit import calls_in

FEW, MANY = 500, 7000  # Of three calls: within the allowance, and beyond it.


def test_children_neither_garble_nor_repeat_lines(kit, tmp_path):
    kit.run("children", MANY, trace="relative.jsonl", cwd=tmp_path)
    calls = calls_in(tmp_path / "relative.jsonl")
    counts = Counter(each["process"] for each in calls)
    assert sorted(counts.values()) == [3 * MANY] * 3 + [6 * MANY]
    assert all(each["thread"] == each["process"] for each in calls)


@pytest.mark.parametrize(
    ("scenario", "times", "sync"),
    [("killed", FEW, None), ("killed", MANY, "1"), ("killed_later", MANY, None)],
)
def test_a_crash_loses_nothing(kit, trace, scenario, times, sync):
    env = {"CUDNN_TRACE_SYNC": sync}
    kit.run(scenario, times, trace=trace, env=env, status=-signal.SIGKILL)
    assert len(calls_in(trace)) == 3 * times


@pytest.mark.parametrize("path", ["missing/trace", ".", "/dev/full"])
def test_an_unwritable_file_gives_one_warning(kit, tmp_path, path):
    result = kit.run("threads", FEW, trace=path, cwd=tmp_path)
    (warning,) = result.stderr.splitlines()
    assert "warning: cannot write" in warning and path in warning


def test_a_limit_on_file_size_does_not_end_the_program(kit, trace):
    (warning,) = kit.run("limited", FEW, trace=trace).stderr.splitlines()
    assert "File too large" in warning


def test_a_closed_pipe_does_not_end_the_program(kit, trace):
    os.mkfifo(trace)
    with subprocess.Popen(["head", "-c1", trace], stdout=subprocess.DEVNULL):
        (warning,) = kit.run("plain", MANY, trace=trace).stderr.splitlines()
    assert "Broken pipe" in warning


def test_a_reused_file_descriptor_is_not_written_to(kit, trace, tmp_path):
    kit.run("closes_all", trace=trace, cwd=tmp_path)
    assert (tmp_path / "own").read_text() == ""
    assert len(calls_in(trace)) == 6


def test_relative_paths_outlast_a_scripts_change_of_folder(kit, tmp_path):
    require("bash")
    (tmp_path / "inner").mkdir()
    (tmp_path / "hooks.so").symlink_to(kit.folder / "libhooks.so")
    env = kit.environment("trace") | {"CUDNN_TRACE_HOOKS": "hooks.so"}
    script = 'cd inner; "$0" plain'
    result = run("bash", "-c", script, kit.program, env=env, cwd=tmp_path)
    assert len(calls_in(tmp_path / "trace")) == result.stdout.count("ApiName") == 3


def test_the_tracer_appends(kit, trace):
    for _ in range(2):
        kit.run("plain", trace=trace)
    assert len(calls_in(trace)) == 6
