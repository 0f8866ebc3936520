"""`cudnngen record`, with the installed cuDNN."""

import signal
import sys

import pytest

from tests.support import cudnngen, require
from tests.trace.kit import calls_in


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    require("make", "cc")
    cache = tmp_path_factory.mktemp("record") / "a cache"

    def record(file, *command, flags=(), env=None, **options):
        settings = {"CUDNNGEN_CACHE": cache} | (env or {})
        arguments = (*flags, "-o", file, "--", *command)
        return cudnngen("record", *arguments, env=settings, **options)

    return record


def test_it_builds_once_and_replaces_an_earlier_trace(record, kit, trace, tmp_path):
    record(trace, kit.program, "plain", 3)
    assert len(calls_in(trace)) == 9
    script = 'cd /; "$0" plain; echo "$LD_PRELOAD"; exit 42'
    env = {"LD_PRELOAD": "libm.so.6"}
    command = ("sh", "-c", script, kit.program)
    again = record(trace.name, *command, cwd=tmp_path, env=env, status=42)
    assert again.stdout == "libm.so.6:libcudnn_trace.so\n"
    assert "building" not in again.stderr and len(calls_in(trace)) == 3


@pytest.mark.parametrize("scenario", ["plain", "none"])
def test_it_warns_once_if_no_process_made_a_call(record, kit, trace, scenario):
    code = "import os, sys; os.spawnv(os.P_WAIT, sys.argv[1], sys.argv[1:]); os.fork()"
    result = record(trace, sys.executable, "-c", code, kit.program, scenario)
    assert result.stderr.count(f"{trace} holds no calls") == (scenario == "none")


def test_gpu_time(record, kit, trace):
    record(trace, kit.timed_program, "forks", flags=["--gpu-time"])
    assert calls_in(trace)[-1]["gpu"]["duration_ns"] >= 100_000_000


def test_signals_are_the_commands_own(record, trace):
    record(trace, "sh", "-c", "kill -PIPE $$", status=-signal.SIGPIPE)


def test_an_unwritable_file_gives_one_warning(record, kit, tmp_path):
    result = record(tmp_path / "missing" / "trace", kit.program, "plain")
    assert result.stderr.count("warning") == result.stderr.count("cannot write") == 1


def test_a_file_that_is_no_trace_is_left_alone(record, trace):
    trace.write_text('{"format":1,"other":"data"}')
    assert "is not a trace" in record(trace, "true", status=2).stderr
    assert trace.read_text() == '{"format":1,"other":"data"}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"#!/bin/sh\r\ntrue\r\n", "'/bin/sh\\r' is missing\nhint: save it with LF"),
        (b"\xef\xbb\xbf#!/bin/sh\n", "does not start with #!"),
    ],
)
def test_a_script_that_cannot_start_costs_no_trace(record, trace, text, message):
    script = trace.with_name("script")
    script.write_bytes(text)
    script.chmod(0o755)
    trace.write_text(earlier := '{"format":1,"function":"earlier"')
    assert message in record(trace, script, status=2).stderr
    assert trace.read_text() == earlier


def test_a_mistyped_command_costs_no_trace(record, kit, trace):
    kit.run("plain", trace=trace)
    assert "no such command" in record(trace, "no-such-program", status=2).stderr
    assert len(calls_in(trace)) == 3
