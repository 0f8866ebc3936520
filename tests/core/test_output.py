"""What generating does to the output folder."""

import json
import os
import shutil

import pytest

from cudnngen.errors import InputError
from cudnngen.output import commit
from tests.support import CASES, PINNED, cudnn_header, cudnngen


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def generate(header):
    def generate(*arguments, status=0):
        command = ("python", "--header", header, "-o", "out", *arguments)
        return cudnngen(*command, cwd=header.parent, status=status)

    return generate


@pytest.mark.parametrize("target", ["rust", "java", "python"])
def test_output_depends_on_the_api_alone(tmp_path, target):
    shutil.copytree(cudnn_header().parent, tmp_path / "elsewhere")
    cudnngen("ir", "--cudnn", PINNED, "-o", tmp_path / "api.json")
    sources = (
        ("--cudnn", PINNED),
        ("--header", "elsewhere/cudnn.h"),
        ("--snapshot", "api.json"),
    )
    for seed, source in enumerate(sources):
        env = {"PYTHONHASHSEED": seed}
        cudnngen(target, *source, "-o", f"out{seed}", cwd=tmp_path, env=env)
    assert tree(tmp_path / "out0") == tree(tmp_path / "out1") == tree(tmp_path / "out2")


def test_regenerating_removes_its_own_files_only(generate, tmp_path):
    generate()
    (tmp_path / "out" / "notes.txt").write_text("mine")
    generate("--name", "other")
    assert not (tmp_path / "out" / "lib_sys").exists()
    assert (tmp_path / "out" / "notes.txt").read_text() == "mine"


def test_a_file_that_it_did_not_write_stops_it(generate, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "README.md").write_text("mine")
    assert "README.md is in the way" in generate(status=2).stderr
    assert tree(tmp_path / "out") == {"README.md": b"mine"}


def test_it_does_not_write_through_a_link(generate, tmp_path):
    generate()
    (tmp_path / "out" / "lib_sys").rename(tmp_path / "moved")
    (tmp_path / "out" / "lib_sys").symlink_to(tmp_path / "moved")
    before = tree(tmp_path / "moved")
    assert "through a link" in generate("--no-docs", status=2).stderr
    generate("--name", "other")
    assert tree(tmp_path / "moved") == before


def test_a_manifest_cannot_reach_outside(generate, tmp_path, header):
    generate()
    path = tmp_path / "out" / "cudnngen-manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"files": ["../lib.h"]}))
    assert "is damaged" in generate(status=2).stderr
    assert header.exists()


def test_a_failed_run_leaves_the_old_output(generate, tmp_path, header):
    generate()
    before = tree(tmp_path / "out")
    header.write_text("int broken(")
    generate(status=2)
    assert tree(tmp_path / "out") == before


@pytest.mark.parametrize(
    ("module", "function"), [(os, "replace"), (shutil, "copy2")], ids=["swap", "stage"]
)
@pytest.mark.parametrize("failing_step", range(2))
def test_a_failure_between_two_files_is_undone(
    tmp_path, monkeypatch, module, function, failing_step
):
    for name in ("changed", "removed"):
        (tmp_path / name).write_text(name)
    before, steps, working = tree(tmp_path), iter(range(99)), getattr(module, function)

    def failing(source, destination):
        if next(steps) == failing_step:
            raise OSError(28, "No space left on device")
        working(source, destination)

    monkeypatch.setattr(module, function, failing)
    changes = {"changed": "new", "removed": None, "deep/er/added": "new"}
    with pytest.raises(InputError, match="No space left"):
        commit({tmp_path / name: text for name, text in changes.items()})
    assert tree(tmp_path) == before
    assert not (tmp_path / "deep").exists()


def test_check(generate, tmp_path, header):
    assert "missing: out/pyproject.toml" in generate("--check", status=1).stdout
    assert not (tmp_path / "out").exists()
    generate()
    for path in (tmp_path / "out").rglob("*.py"):  # As git checks out on Windows.
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    generate("--check")
    before = tree(tmp_path / "out")
    header.write_text("int twice(long value);")
    assert "stale: out/lib_sys/__init__.py" in generate("--check", status=1).stdout
    assert tree(tmp_path / "out") == before


def test_strict(tmp_path):
    arguments = ("python", "--header", CASES / "awkward.h", "--strict", "-o", tmp_path)
    assert "awkward.h:46: skipped precise" in cudnngen(*arguments, status=1).stderr
    assert tree(tmp_path) == {}
    cudnngen(*arguments, "--skip=precise", "--skip=print_list", "--skip=inlined")


def test_the_notice_on_nvidias_comments(generate, tmp_path):
    def notices(result):
        return [line for line in result.stderr.splitlines() if "--no-docs" in line]

    result = cudnngen("python", cwd=tmp_path)
    assert len(notices(result)) == 1
    assert f"using {cudnn_header()}" in result.stderr
    assert notices(cudnngen("python", "--no-docs", cwd=tmp_path)) == []
    assert notices(generate()) == []


def test_a_snapshot_replaces_nothing_but_a_snapshot(header, tmp_path):
    for _ in range(2):
        cudnngen("ir", "--header", header, "-o", tmp_path / "api.json")
    assert json.loads((tmp_path / "api.json").read_text())["format"] == 1
    cudnngen("ir", "--header", header, "-o", header, status=2)
    assert "twice(int" in header.read_text()


def test_a_snapshot_may_go_to_a_device(header):
    arguments = ("ir", "--header", header, "-o")
    assert json.loads(cudnngen(*arguments, "/dev/stdout").stdout)["name"] == "lib"
    assert cudnngen(*arguments, os.devnull).stdout == ""


def test_another_target_does_not_replace_the_first(generate, header, tmp_path):
    generate()
    before = tree(tmp_path / "out")
    result = cudnngen("rust", "--header", header, "-o", tmp_path / "out", status=2)
    assert "holds python bindings" in result.stderr
    assert tree(tmp_path / "out") == before


def test_a_glob_that_binds_nothing_is_a_warning(generate):
    assert "--bind lob*.h matches no file" in generate("--bind", "lob*.h").stderr
    assert generate("--bind", "*/l*.h").stderr == ""


def test_names_that_are_not_utf8(header, tmp_path):
    header.write_text("typedef struct { union { int a; } named; } box;")
    folder = tmp_path / os.fsdecode(b"donn\xe9es")
    folder.mkdir()
    shutil.copy(header, folder / os.fsdecode(b"\xe9.h"))
    (folder / "lib.h").write_bytes(b'#include "\xe9.h"\n')
    cudnngen("python", "--header", folder / "lib.h", "-o", folder / "out")
    cudnngen("python", "--header", header, "-o", tmp_path / "out")
    module = "out/lib_sys/__init__.py"
    assert (folder / module).read_text() == (tmp_path / module).read_text()
    arguments = ("--header", header, "--uses", folder / "rust", "--name", "other")
    cudnngen("rust", "--header", header, "-o", folder / "rust")
    result = cudnngen("rust", *arguments, cwd=tmp_path, status=2)
    assert "a file name that is not UTF-8" in result.stderr
    assert not (tmp_path / "generated").exists()


def test_a_folder_that_the_terminal_cannot_spell(header, tmp_path):
    arguments = ("python", "--header", header, "-o", "\u65e5")
    result = cudnngen(*arguments, cwd=tmp_path, env={"PYTHONIOENCODING": "cp1252"})
    assert result.stdout.startswith("\\u65e5: lib 0.1.0")
