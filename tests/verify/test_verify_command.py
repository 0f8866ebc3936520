"""The command: where it finds its source, what it prints, and what it refuses."""

import shutil
import sys

import pytest

from tests.support import PINNED, build_library, cudnngen
from tests.support.verify import edit

ALL_BUT_STOP = ("subtract", "widen", "measure", "flags", "turn", "describe", "start")


def rows(output):
    """The table, as {group: (checked, wrong)}."""
    split = (line.split() for line in output.splitlines())
    counted = (row for row in split if len(row) == 3 and "".join(row[1:]).isdigit())
    return {group: (int(checked), int(wrong)) for group, checked, wrong in counted}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_source_comes_from_the_config_and_nothing_is_written(tmp_path, sample):
    project = tmp_path / "my projéct"
    project.mkdir()
    shutil.copy(sample.header, project)
    (project / "cudnngen.toml").write_text(
        'format = 1\n[[bindings]]\nheader = "sample.h"\nname = "my-own"\n'
        'lib = "other"\nskip = ["sto*"]\ntargets = ["python"]\n'
    )
    cudnngen("generate", cwd=project)
    before = contents(project)
    assert rows(cudnngen("verify", "generated", cwd=project).stdout) == {
        "enumerators": (2, 0),
        "constants": (2, 0),
        "macros": (1, 0),
        "types": (1, 0),
        "layouts": (1, 0),
        "fields": (3, 0),
        "functions": (7, 0),
    }
    assert contents(project) == before

    edit(project / "sample.h", ("GREEN = 2", "GREEN = 3"))
    result = cudnngen("verify", "generated/python", cwd=project, status=1)
    assert "generated from another header" in result.stderr
    assert "mismatch: GREEN: its value is 2, and in C 3" in result.stdout
    assert rows(result.stdout)["enumerators"] == (2, 1)


def test_the_installed_cudnn_with_its_real_library(tmp_path):
    cudnngen("python", "--cudnn", PINNED, "--no-docs", "-o", "out", cwd=tmp_path)
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    result = cudnngen("verify", "out", "--gpu", cwd=tmp_path, env=hidden, status=1)
    table = rows(result.stdout)
    assert table.pop("gpu") == (1, 1)
    assert "libcuda.so" in result.stdout or "cuInit returned" in result.stdout
    assert table["functions"] == table["exports"] == (220, 0)
    assert table["enumerators"] == (821 + 3, 0)  # With libraryPropertyType's.
    assert not any(wrong for _, wrong in table.values())


def against_library(names, folder, sample, status):
    """What verify prints when the real library has just these functions."""
    home = folder.parent
    (home / "real.c").write_text("".join(f"void {n}(void) {{}}" for n in names))
    build_library(home, "sample", home / "real.c")
    command = ("verify", folder, "--header", sample.header)
    env = {"SAMPLE_LIBRARY": "."}
    return cudnngen(*command, cwd=home, env=env, status=status).stdout


def test_a_function_that_this_build_leaves_out_is_a_note(bindings, sample):
    printed = against_library(ALL_BUT_STOP, bindings("python"), sample, status=0)
    assert rows(printed)["exports"] == (7, 0)
    assert "1 declared, but left out of this build of the library: stop\n" in printed


def test_a_library_with_none_of_the_functions_is_the_wrong_one(bindings, sample):
    printed = against_library(["other"], bindings("python"), sample, status=1)
    assert "libsample.so: it exports none of the header's functions" in printed


def test_an_export_that_the_bindings_miss_is_a_mismatch(bindings, sample):
    folder = bindings("python")
    with (folder / "sample_sys" / "__init__.py").open("a") as module:
        module.write("_library.is_available = lambda name: name != 'turn'\n")
    printed = against_library([*ALL_BUT_STOP, "stop"], folder, sample, status=1)
    assert rows(printed)["exports"] == (8, 1)
    assert "turn: the library exports it, and the bindings do not find it" in printed


def test_bindings_that_use_others(bindings, sample, tmp_path):
    (tmp_path / "more.h").write_text("pair_t again(queue_t queue, color_t color);")
    source = ("--header", tmp_path / "more.h", "--include", sample.header)
    uses = ("--uses", bindings("python"))
    cudnngen("python", *source, *uses, "-o", tmp_path / "more")
    cudnngen("verify", tmp_path / "more", *source)  # The manifest leads to the others.
    (tmp_path / "away").mkdir()
    moved = (tmp_path / "more").rename(tmp_path / "away" / "more")
    assert "--uses" in cudnngen("verify", moved, *source, status=2).stderr
    result = cudnngen("verify", moved, *source, *uses)
    assert rows(result.stdout)["functions"] == (1, 0)


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        ("absent", {}, "absent is not a folder"),
        ("out/python/sample_sys", {}, "holds no Rust, Java or Python bindings"),
        ("out", {}, "no cudnngen.toml lists out/python"),
        ("out --snapshot api.json", {}, "verify needs the header itself"),
        ("out --header sample.h --triple aarch64-linux-gnu", {}, "cannot speak for"),
        ("out --header sample.h --gpu", {}, "no profile gives a Python computation"),
        ("out --header sample.h", {"CC": "no-such-cc"}, "no-such-cc is not installed"),
        ("out --header sample.h", {"CC": "cc -Dstart=1"}, "cc cannot compile sample.h"),
    ],
)
def test_bad_input(bindings, sample, tmp_path, arguments, env, message):
    bindings("python")
    shutil.copy(sample.header, tmp_path)
    result = cudnngen("verify", *arguments.split(), cwd=tmp_path, env=env, status=2)
    assert message in result.stderr


@pytest.mark.parametrize(("target", "tool"), [("rust", "cargo"), ("java", "mvn")])
def test_a_missing_tool_is_no_finding(bindings, sample, target, tool):
    command = ("verify", bindings(target), "--header", sample.header)
    result = cudnngen(*command, env={"PATH": sys.prefix}, status=2)
    assert f"{tool} is not installed" in result.stderr
