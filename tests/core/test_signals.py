"""A run that is cut short does not exit as if it had made a finding."""

import os
import signal
import subprocess
import sys

import pytest

from cudnngen.signals import STOPS
from tests.support import cudnngen

COMMAND = (sys.executable, "-m", "cudnngen")


def test_a_closed_pipe(header):
    source, sink = os.pipe()
    os.close(source)
    command = [*COMMAND, "ir", "--header", header]
    result = subprocess.run(command, stdout=sink, stderr=subprocess.PIPE)
    os.close(sink)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("number", "status"),
    [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)],
)
def test_a_request_to_stop(tmp_path, number, status):
    config = tmp_path / "cudnngen.toml"
    os.mkfifo(config)
    process = subprocess.Popen(
        [*COMMAND, "generate", "--config", config],
        stderr=subprocess.PIPE,
        # A job that a shell starts in the background inherits SIGINT ignored.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    with config.open("w"):  # It opens once the command is reading.
        process.send_signal(number)
    assert process.communicate()[1] == b""
    assert process.returncode == status


@pytest.mark.parametrize("number", STOPS)
def test_a_signal_inside_a_callback_gives_no_partial_result(number):
    """libclang hands over each declaration through such a callback."""
    program = f"""if True:
        import ctypes, signal
        from cudnngen.parse.isolation import isolated
        from cudnngen.signals import exit_on_stops

        signal.signal({number.value}, signal.SIG_DFL)
        exit_on_stops()
        visit = ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal({number.value}))
        isolated(visit, "lib.h")
    """
    result = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert b"InputError: lib.h" in result.stderr


@pytest.mark.parametrize("command", [["generate"], ["upgrade", "9.19.0.56"]])
def test_the_run_after_a_killed_upgrade_removes_its_copy(tmp_path, command):
    table = 'cudnn = "9.19.0.56"\ntargets = ["trace"]\n'
    (tmp_path / "cudnngen.toml").write_text(f"format = 1\n[[bindings]]\n{table}")
    (tmp_path / ".cudnngen.toml.7.old").touch()
    cudnngen(*command, cwd=tmp_path)
    assert not list(tmp_path.glob(".cudnngen.toml*"))


def test_a_parser_that_is_not_needed_ends_with_the_program():
    # It shares stdout, so reading that to its end waits for both processes.
    command = [*COMMAND, "rust", "--help"]
    result = subprocess.run(command, stdout=subprocess.PIPE, timeout=60)
    assert (result.returncode, result.stdout.count(b"Usage:")) == (0, 1)


def test_a_closed_stderr(header, tmp_path):
    command = [*COMMAND, "rust", "--header", header, "-o", tmp_path / "out"]
    subprocess.run(command, preexec_fn=lambda: os.close(2), check=True)
    assert (tmp_path / "out" / "Cargo.toml").is_file()
