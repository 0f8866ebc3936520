"""Rust's `link` feature: the linker chooses the library, and the loader checks it."""

import sys

import pytest

from tests.loading.copies import MAIN, Copies
from tests.support import ROOT, require, run
from tests.support.machines import Machine
from tests.support.rust import build_program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are ELF's names")

# It makes a raw call first, with no `load()`.
PROGRAM = """fn main() {
    let engines = unsafe { cudnn_sys::cudnnCreate(&mut std::ptr::null_mut()) }.0;
    let names = ["cudnnCreate", "CUDNN_DATA_HALF", "CUDNN_DATA_INT4"];
    println!("{engines} {:?}", names.map(cudnn_sys::is_available));
}"""
HERE = Machine()
REFUSAL = "is cuDNN 10.0.0, but these bindings are for cuDNN 9.19.0"


def linked(folder, **variables):
    crate = ROOT / "generated" / "rust"
    return build_program(folder, PROGRAM, crate, features=["link"], env=variables)


@pytest.fixture(scope="module")
def mocks(tmp_path_factory):
    return Copies(HERE, tmp_path_factory.mktemp("copies"))


@pytest.fixture(scope="module")
def program(mocks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    return linked(folder, CUDNN_LIB_DIR=mocks.cudnn(folder / "mock").parent)


def test_a_raw_call_takes_no_engine_from_another_copy(program, mocks, tmp_path):
    own = mocks.cudnn(tmp_path / "own", number=1)
    other = mocks.cudnn(tmp_path / "other", number=2)
    other.unlink()
    result = HERE.run(program, env={"LD_LIBRARY_PATH": [other.parent, own.parent]})
    assert result.stdout == "1 [true, true, false]\n"


def test_no_other_copy_stands_in_for_a_refused_one(program, mocks, tmp_path):
    variables = {
        "LD_LIBRARY_PATH": mocks.cudnn(tmp_path / "linked", version=100000).parent,
        "CUDNN_LIBRARY": mocks.cudnn(tmp_path / "good"),
    }
    assert REFUSAL in HERE.run(program, env=variables, status=101).stderr


def test_the_release_of_an_archive_is_checked(tmp_path):
    require("cc", "ar")
    source, compiled = tmp_path / "mock.c", tmp_path / "mock.o"
    source.write_text(f'#define VERSION atoi(getenv("REPORTED"))\n{MAIN}')
    run("cc", "-c", "-fPIC", source, "-o", compiled)
    run("ar", "rc", tmp_path / "libcudnn_static.a", compiled)
    program = linked(tmp_path / "program", CUDNN_LIB_DIR=tmp_path, CUDNN_STATIC="1")
    for version, has_int4 in [(91000, "false"), (91100, "true")]:
        result = HERE.run(program, env={"REPORTED": version})
        assert result.stdout.endswith(f" [true, true, {has_int4}]\n")
    assert REFUSAL in HERE.run(program, env={"REPORTED": 100000}, status=101).stderr
