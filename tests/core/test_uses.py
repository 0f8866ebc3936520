"""Which bindings `--uses` accepts."""

import tomllib

import pytest

from tests.support import cudnngen


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uses")
    (folder / "my_base.h").write_text("typedef enum { LOW = LEVEL } level_t;")
    (folder / "user.h").write_text("#include <my_base.h>\nlevel_t get(void);")
    for output in ("base", "twin"):
        cudnngen("rust", "--header", "my_base.h", "-DLEVEL=1", "-o", output, cwd=folder)
    return folder


def generate(folder, *arguments, status=0):
    source = ("--header", "user.h", "-I.", "-DLEVEL=1", "--uses", "base")
    return cudnngen("rust", *source, *arguments, cwd=folder, status=status)


def test_the_same_folder_twice_is_one_dependency(folder):
    generate(folder, "--uses", folder / "base", "-o", "user")
    crate = tomllib.loads((folder / "user" / "Cargo.toml").read_text())
    assert crate["dependencies"]["my_base-sys"]["path"] == "../base"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "base"], "these bindings would replace those"),
        (["--name", "My-Base"], "two sets of bindings are named my_base"),
        (["--uses", "twin"], "two sets of bindings are named my_base"),
        (["-DLEVEL=2"], "its level_t differs from this header's"),
    ],
)
def test_what_cannot_be_used(folder, arguments, message):
    assert message in generate(folder, *arguments, status=2).stderr
    assert not (folder / "generated").exists()
