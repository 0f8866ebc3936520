"""The checked crate for a library that is not cuDNN."""

import math
import random
import struct
from pathlib import Path

import numpy
import pytest

from tests.support import CASES, build_library, cudnngen, run
from tests.support.rust import build_program, cargo, generate_crate, lint

HERE = Path(__file__).parent / "checked"
TOY = ("--header", HERE / "toy.h", "--profile", HERE / "toy.toml")


@pytest.fixture(scope="module")
def crate(tmp_path_factory):
    return generate_crate(tmp_path_factory.mktemp("toy-sys"), *TOY)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return build_library(tmp_path_factory.mktemp("toy"), "toy", HERE / "toy.c")


@pytest.fixture(scope="module")
def toy(crate, library, tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy-program")
    program = build_program(folder, HERE / "toy.rs", crate / "checked")
    return lambda *arguments: run(program, *arguments, env={"TOY_LIBRARY": library})


def test_turns_aliases_names_and_ignored_tags(toy):
    toy()


def test_16_bit_floats_round_as_numpy_does(toy):
    draw = random.Random(0)
    values = [0.0, -0.0, math.inf, 65504.0, 65519.0, 65520.0, 2049.0, 2051.0, 2.0**-25]
    values += [draw.uniform(-1, 1) * 2.0 ** draw.randint(-28, 18) for _ in range(2000)]
    values += [draw.uniform(-1, 1) * 2.0 ** draw.randint(-140, 127) for _ in range(500)]
    singles = numpy.array(values, "f4")
    rows = [line.split() for line in toy(*singles.tolist()).stdout.splitlines()]
    with numpy.errstate(over="ignore"):
        halves = singles.astype("f2").view("u2").tolist()
    words = struct.unpack(f"{len(singles)}I", singles.tobytes())
    brains = [(word + 0x7FFF + (word >> 16 & 1)) >> 16 for word in words]
    assert [tuple(map(int, row)) for row in rows] == [*zip(halves, brains, strict=True)]


def test_it_is_clean_and_forwards_link(crate):
    lint(crate / "checked")
    cargo("doc", "--no-deps", cwd=crate / "checked")
    tree = cargo("tree", "-F", "link", "-f", "{p} {f}", cwd=crate / "checked").stdout
    assert next(each for each in tree.splitlines() if "─ toy-sys" in each).endswith(
        "link"
    )


def test_the_raw_crate_is_packaged_without_it(crate):
    files = cargo("package", "--list", "--allow-dirty", cwd=crate).stdout.split()
    assert "src/lib.rs" in files
    assert not [each for each in files if each.startswith("checked")]


def test_there_is_none_without_roles(tmp_path):
    cudnngen("rust", "--header", CASES / "enums.h", "-o", tmp_path)
    assert not (tmp_path / "checked").exists()
