"""`cudnngen generate` and cudnngen.toml."""

import json

import pytest

from cudnngen.config import read_config
from cudnngen.profiles import profile_named
from cudnngen.sources import Source
from tests.support import PINNED, ROOT, cudnngen, require

ENTRY = 'format = 1\n[[bindings]]\nheader = "lib.h"\ntargets = ["python"]\n'


def test_this_repositorys_bindings_are_current():
    require("g++")  # CUTLASS is read with its standard library.
    cudnngen("generate", "--check", cwd=ROOT)


def test_paths_are_relative_to_the_file(header, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "user.h").write_text(
        "#include <base.h>\nbase_t get(void);\n#define N SIZE"
    )
    (tmp_path / "deep" / "base.h").write_text("typedef struct base *base_t;")
    config = """format = 1
        [[bindings]]
        header = "deep/base.h"
        targets = ["python", "rust"]
        [[bindings]]
        header = "user.h"
        I = ["deep"]
        define = ["SIZE=4"]
        uses = ["generated"]
        output = "mine"
        targets = ["python"]
    """
    (tmp_path / "cudnngen.toml").write_text(config, "utf-8-sig", newline="\r\n")
    cudnngen("generate", cwd=tmp_path / "deep")
    assert (tmp_path / "generated" / "rust" / "Cargo.toml").exists()
    module = (tmp_path / "mine" / "user_sys" / "__init__.py").read_text()
    assert "from base_sys import" in module
    assert "N: _t.Final = 4" in module
    cudnngen("generate", "--check", "--config", tmp_path / "cudnngen.toml")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (None, "there is no cudnngen.toml"),
        ("format = ", "cudnngen.toml: Invalid value"),
        ("[[bindings]]", "'format = 1' is missing"),
        ("format = 2", "reads format 1, not 2"),
        ("format = 1", "no [[bindings]]"),
        (ENTRY.replace("[[bindings]]", "[bindings]"), "written as [[bindings]]"),
        (ENTRY + "no_doc = true", "unknown key 'no_doc'"),
        (ENTRY + 'output = ""', "'output' is empty"),
        (ENTRY + 'strict = "yes"', "'strict' must be true or false"),
        (ENTRY.replace("python", "go"), "'targets' must list"),
        (ENTRY.replace('header = "lib.h"', "cudnn = 9.19"), "must be a string"),
        (ENTRY.replace('header = "lib.h"', 'cudnn = "9.19"'), "is not exact"),
        (ENTRY.replace('header = "lib.h"', 'release = "cutlass:4.2"'), "is not exact"),
        (ENTRY.replace('header = "lib.h"', 'release = "9.19"'), "not NAME:VERSION"),
        (ENTRY + 'I = "a"\ninclude-dir = "b"', "under both of its names"),
        (ENTRY + ENTRY[11:] + "skip = 3", "[[bindings]] 2: 'skip' must be a list"),
        (ENTRY + ENTRY[11:], "two sets of bindings"),
        (ENTRY + '[[bindings]]\nheader = "no.h"\ntargets = ["rust"]', "no such file"),
    ],
)
def test_a_bad_file_writes_nothing(header, tmp_path, config, message):
    if config:
        (tmp_path / "cudnngen.toml").write_text(config)
    assert message in cudnngen("generate", cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "generated").exists()


def test_only_the_named_folders_are_written(header, tmp_path):
    (tmp_path / "cudnngen.toml").write_text(
        ENTRY.replace('"python"', '"python", "rust"')
    )
    cudnngen("generate", "generated/rust", cwd=tmp_path)
    assert [each.name for each in (tmp_path / "generated").iterdir()] == ["rust"]
    refused = cudnngen("generate", "generated/java", cwd=tmp_path, status=2)
    assert "lists no project in generated/java" in refused.stderr


def test_an_option_of_one_target_reaches_only_that_target(tmp_path):
    path = tmp_path / "cudnngen.toml"
    path.write_text(ENTRY.replace('"python"', '"python", "java"') + 'package = "a.b"')
    assert [job.package for job in read_config(path)] == [None, "a.b"]


def test_a_release_and_a_built_in_profile_by_name(tmp_path):
    path = tmp_path / "cudnngen.toml"
    lines = f'release = "cudnn:{PINNED}"\nprofile = "cudnn"'
    path.write_text(ENTRY.replace('header = "lib.h"', lines))
    (job,) = read_config(path)
    assert job.source.release == Source(cudnn=PINNED).release
    assert job.source.own_profile() == profile_named("cudnn")


def test_a_profile_names_and_versions_a_library(header, tmp_path):
    header.write_text("#ifdef ON\n#define A 4\n#define B 1\n#define C 07\n#endif\n")
    (tmp_path / "p.toml").write_text(
        'format = 1\nname = "geo"\ndefines = ["ON"]\nversion_macros = ["A", "B", "C"]'
    )
    result = cudnngen("python", "--header", header, "--profile", "p.toml", cwd=tmp_path)
    assert "geo 4.1.7" in result.stdout


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ('version_macros = ["TEXT"]', 2, "TEXT is no part of a version number"),
        ('version_macros = ["BELOW"]', 2, "BELOW is no part of a version number"),
        ('version_macros = ["ABSENT"]', 0, "does not define all of its version_macros"),
        ('status_type = "absent_t"', 0, "status_type: 'absent_t' matches no type"),
    ],
)
def test_a_profile_that_does_not_fit(header, tmp_path, line, status, message):
    header.write_text('#define TEXT "1.2"\n#define BELOW (-1)\n')
    (tmp_path / "p.toml").write_text(f"format = 1\n{line}")
    arguments = ("ir", "--header", header, "--profile", tmp_path / "p.toml")
    assert message in cudnngen(*arguments, status=status).stderr


@pytest.mark.parametrize("option", ["--bind=cudnn_graph.h", "--skip=CUDNN_M*"])
def test_the_version_is_known_without_its_macros(option):
    api = json.loads(cudnngen("ir", "--cudnn", PINNED, option).stdout)
    assert api["version"] == [9, 19, 0]
    assert "CUDNN_MAJOR" not in {each["name"] for each in api["declarations"]}
