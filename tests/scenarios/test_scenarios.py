"""The toy library's checked layer, in all three languages.

The tests that need a build are all in this file, so that one process makes each once.
"""

import math
import random
import re
import sys
from textwrap import dedent
from typing import get_args

import numpy
import pytest

from cudnngen.plans.results import Result
from cudnngen.plans.steps import Require, RequireRelease, Step
from cudnngen.profiles.roles_section import RoleName
from tests.scenarios.script import LANGUAGES, SCENARIOS, abridged
from tests.scenarios.toy import PROFILE, SOURCE, toy_api
from tests.support import CASES, cudnngen, require, run
from tests.support.java import javac, joined
from tests.support.rust import cargo, lint

each_language = pytest.mark.parametrize("language", LANGUAGES)


@pytest.mark.parametrize(
    ("language", "scenario"),
    [
        pytest.param(language, each, id=f"{language}: {each.title}")
        for language in LANGUAGES
        for each in SCENARIOS
        if language in each.languages
    ],
)
def test_scenario(build, scenario):
    printed = build.transcript(scenario.title)
    assert abridged(printed, scenario.lines) == scenario.lines, build.played.stderr


@each_language
def test_the_program_ends_cleanly(build):
    assert (build.played.returncode, build.played.stderr) == (0, "")


def test_the_scenarios_reach_every_step_and_result():
    steps = " ".join(step for each in SCENARIOS for step in each.steps)
    called = {*re.findall(r"(\w+?)_?\(", steps), "node_seal"}  # That one is a method.
    plans = [each for each in toy_api().plans if each.call.name.snake in called]
    reached = {type(part) for each in plans for part in (*each.steps, *each.results)}
    # These two ask the loader about real releases and their parts, so tests/loading and
    # tests/availability run them from each language.
    elsewhere = {Require, RequireRelease}
    assert {*get_args(Step), *get_args(Result)} - reached == elsewhere


def test_the_profile_states_every_role():
    stated = re.findall(r'^role = "(\w+)"', PROFILE.read_text(), re.M)
    assert set(stated) == set(get_args(RoleName))


@each_language
def test_only_what_is_unproven_is_raw_only(build, language):
    expected = ["toy_read_reason", "toy_read_outer"]
    expected += ["toy_put_flags"] if language == "java" else []  # An array of bool.
    assert re.findall(r"note: (\w+) is raw-only", build.notes) == expected
    assert len(build.notes.splitlines()) == len(expected)


@each_language
def test_16_bit_floats_round_as_numpy_does(build, language):
    draw = random.Random(0)
    values = [0.0, -0.0, math.inf, 65504.0, 65519.0, 65520.0, 2049.0, 2051.0, 2.0**-25]
    values += [draw.uniform(-1, 1) * 2.0 ** draw.randint(-28, 18) for _ in range(2000)]
    values += [draw.uniform(-1, 1) * 2.0 ** draw.randint(-140, 127) for _ in range(500)]
    if language != "rust":  # They refuse what overflows, as a scenario shows.
        values = [each for each in values if abs(each) < 65520 or each == math.inf]
    singles = numpy.array(values, "f4")
    with numpy.errstate(over="ignore"):
        halves = singles.astype("f2").view("u2").tolist()
    words = singles.view("u4").tolist()
    brains = [(word + 0x7FFF + (word >> 16 & 1)) >> 16 for word in words]
    printed = list(map(int, build.run(*singles.tolist()).stdout.split()))
    assert (printed[::2], printed[1::2]) == (halves, brains)


def test_python_passes_host_arrays_in_place_unless_they_hold_objects(python):
    """The library may read an array after the call, so a copy would dangle."""
    code = """
        import ctypes, numpy, pytest
        from toy_sys.checked import DeviceBuffer, _host

        frozen = numpy.arange(4, dtype="i4")[1:]
        frozen.flags.writeable = False
        assert ctypes.addressof(_host.address(frozen, "x")) == frozen.ctypes.data
        buffer = DeviceBuffer.of(frozen)
        named = buffer.download(numpy.zeros(3, [("O", "i4")]))
        assert named["O"].tolist() == [1, 2, 3]
        for objects in (numpy.zeros(1, [("a", "O")]), (ctypes.py_object * 1)()):
            with pytest.raises(TypeError, match="holds Python objects"):
                buffer.download(objects)
    """
    env = python.env | {"PYTHONPATH": python.bindings}
    run(sys.executable, "-c", dedent(code), env=env)


def test_python_passes_black_ruff_and_mypy(python):
    layer = python.bindings / "toy_sys" / "checked"
    run(sys.executable, "-m", "black", "--check", "--diff", "--fast", layer)
    rules = ("--select", "E,F,W,I,B,UP,SIM,C4,RET", "--ignore", "E501")
    rules += ("--target-version", "py310")
    run(sys.executable, "-m", "ruff", "check", "--no-cache", *rules, layer)
    run(sys.executable, "-m", "mypy", "--strict", "toy_sys", cwd=python.bindings)


def test_java_compiles_without_a_warning(java, tmp_path):
    strictly = ("--release", "11", "-Xlint:all", "-Xdoclint:all,-missing", "-Werror")
    sources = (java.bindings / "src/main/java/call/x/checked").glob("*.java")
    javac(*strictly, "-cp", joined(java.classpath), "-d", tmp_path, *sources)


def test_rust_passes_clippy_and_rustdoc(rust):
    lint(rust.crate)
    cargo("doc", "--no-deps", cwd=rust.crate)


def test_rust_is_unsafe_exactly_where_it_trusts_the_caller(rust):
    functions = (rust.crate / "src" / "functions.rs").read_text()
    assert set(re.findall(r"pub unsafe fn (?:r#)?(\w+)", functions)) == {
        *("run_blend", "run_bias", "run_clear", "read_middle", "put_pool"),  # Memory.
        "run_bias_flat",
        *("run_poke", "run_peek"),  # An address in an integer.
        "put_values",  # An address in a struct.
        "put_queue",  # Another library's handle.
        *("move", "run_scale", "run_scale_on_device", "run_sum", "run_entry"),
        "run_fetch",
        "script_load",  # Data whose size the library is not told.
        "run_ticket",  # An untyped handle.
        "node_seal",  # It relies on the kinds of nodes.
    }


def test_rust_forwards_the_link_feature(rust):
    tree = cargo("tree", "-F", "link", "-f", "{p} {f}", cwd=rust.crate).stdout
    assert re.search("─ toy-sys.*link$", tree, re.M)


def test_the_raw_crate_is_packaged_without_the_checked_one(rust):
    listed = cargo("package", "--list", "--allow-dirty", cwd=rust.bindings).stdout
    assert "src/lib.rs" in listed.split()
    assert not re.search("^checked", listed, re.M)


def test_there_is_no_checked_crate_without_roles(tmp_path):
    cudnngen("rust", "--header", CASES / "enums.h", "-o", tmp_path)
    assert not (tmp_path / "checked").exists()


def test_the_tracer_builds(tmp_path):
    require("make", "cc")
    cudnngen("trace", *SOURCE, "-o", tmp_path)
    run("make", "-C", tmp_path, "CFLAGS=-Werror")
    assert list(tmp_path.glob("*.so"))
