"""The real NVRTC compiles a kernel through each checked layer. It needs no GPU."""

import sys
from pathlib import Path

import pytest

from tests.roles.cuda_libraries import INCLUDE
from tests.support import cudnngen, java, run, rust

PROGRAMS = Path(__file__).with_name("nvrtc")
SOURCE = ("--header", INCLUDE / "nvrtc.h", "--profile", "nvrtc", "--no-docs")


def in_python(bindings, _):
    return run(sys.executable, PROGRAMS / "compile.py", env={"PYTHONPATH": bindings})


def in_rust(bindings, folder):
    return run(
        rust.build_program(folder, PROGRAMS / "compile.rs", bindings / "checked")
    )


def in_java(bindings, folder):
    classpath = java.package(bindings)
    return java.compile_program(folder, classpath, PROGRAMS / "Compile.java").run()


@pytest.mark.parametrize("language", ["python", "rust", "java"])
def test_a_kernel_is_compiled_and_an_error_is_logged(language, tmp_path):
    bindings = tmp_path / "bindings"
    cudnngen(language, *SOURCE, "-o", bindings)
    build = {"python": in_python, "rust": in_rust, "java": in_java}[language]
    printed = build(bindings, tmp_path / "program").stdout.split()
    assert printed[0] == "_Z1fIiEvPT_"  # As the Itanium ABI writes `void f<int>(T *)`.
    assert [each.lower() for each in printed[1:]] == ["true", "elf", "true", "true"]
