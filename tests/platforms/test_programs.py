"""The other suites' programs for the real library, on each machine."""

import pytest

from tests.python.test_cudnn import SAMPLE, SAMPLE_OUTPUT
from tests.rust.test_rust_cudnn import expected_output
from tests.support import ROOT
from tests.support.java import PROGRAMS, compile_program, cudnn_bindings, hold_to_checks

GENERATED = ROOT / "generated"
CHECKED_PYTHON = ROOT / "tests" / "python" / "checked"


@pytest.fixture
def run_there(machine, tmp_path):
    def run(*command):
        env = {"VIRTUAL_ENV": machine.environment}
        env["PYTHONPATH"] = [GENERATED / "python", machine.site]
        return machine.run(*command, env=env | {"HOME": tmp_path}, cwd=ROOT)

    return run


def test_python(machine, run_there):
    assert run_there(machine.python, SAMPLE).stdout.splitlines() == SAMPLE_OUTPUT


def test_checked_python(machine, run_there):
    topics = ("attributes", "calls", "lifetimes", "memory")
    files = [CHECKED_PYTHON / f"test_checked_{each}.py" for each in topics]
    options = ["-q", "-p", "no:cacheprovider", "--confcutdir", CHECKED_PYTHON]
    options += ["-k", "not grow_memory"] if machine.is_windows else []  # It asks glibc.
    summary = run_there(machine.python, "-m", "pytest", *options, *files).stdout
    assert " passed" in summary
    assert "skipped" not in summary


def test_rust(machine, run_there, tmp_path):
    source = ROOT / "tests" / "rust" / "real_library.rs"
    program = machine.build_rust(tmp_path, source, GENERATED / "rust")
    expected = expected_output(machine.text(machine.cudnn))
    assert run_there(program).stdout.splitlines() == expected


def test_checked_rust(machine, run_there, tmp_path):
    source = ROOT / "tests" / "rust" / "checked" / "real_library.rs"
    program = machine.build_rust(tmp_path, source, GENERATED / "rust" / "checked")
    for check in ("descriptors", "errors", "attributes", "lifetimes"):
        run_there(program, check)
    assert "in a callback" in run_there(program, "callbacks").stderr


@pytest.mark.parametrize("name", ["RealLibrary", "CheckedValues"])
def test_java(machine, run_there, tmp_path_factory, tmp_path, name):
    project, classpath = cudnn_bindings(tmp_path_factory)
    source = PROGRAMS / f"{name}.java"
    program = compile_program(tmp_path, classpath, source, PROGRAMS / "Check.java")
    wheel = f"-Dwheel={machine.text(machine.cudnn.parent)}"
    hold_to_checks(
        source, run_there(*machine.java_command(program, project), wheel, name)
    )
