"""docs/loading.md, held against the real library in new JVMs."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support import build_library, cudnn_library_folder
from tests.support.java import PROGRAMS, compile_program, cudnn_bindings

VARIABLES = ("VIRTUAL_ENV", "CONDA_PREFIX", "CUDNN_LIBRARY", "CUDNN_PATH", "CUDA_PATH")
NOWHERE = dict.fromkeys([*VARIABLES, "CUDA_HOME", "LD_LIBRARY_PATH"])
REAL = cudnn_library_folder() / "libcudnn.so.9"
FOUND = f"91900 {REAL}\n"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("java-loading")
    _, classpath = cudnn_bindings(tmp_path_factory)
    program = compile_program(folder, classpath, PROGRAMS / "Load.java")
    (folder / "java").symlink_to(shutil.which("java"))

    def load(*arguments, **env):
        no_python = {"PATH": folder, "HOME": folder}
        return program.run(*arguments, env=NOWHERE | no_python | env).stdout

    return load


@pytest.fixture
def no_system_cudnn(load):
    if not load().startswith("refused: cuDNN (libcudnn.so.9) was not found"):
        pytest.skip("this machine has a cuDNN of its own")


def mock(folder, name, body):
    (folder / f"{name}.c").write_text(body)
    flags = [f"-Wl,-soname,lib{name}.so"]
    return build_library(folder, name, folder / f"{name}.c", flags=flags)


def reporting(version):
    return f"unsigned long cudnnGetVersion(void) {{ return {version}; }}"


@pytest.mark.parametrize(
    "env",
    [
        {"VIRTUAL_ENV": sys.prefix},
        {"PATH": f"{sys.prefix}/bin:{Path(shutil.which('java') or '').parent}"},
        {"CONDA_PREFIX": REAL.parents[1]},
        {"LD_LIBRARY_PATH": REAL.parent},
        {"CUDNN_LIBRARY": REAL},
        {"CUDNN_LIBRARY": REAL.parents[1]},
        {"LD_PRELOAD": REAL, "CUDNN_LIBRARY": "/nonexistent"},
    ],
    ids="+".join,
)
def test_each_place(load, env):
    assert load(**env) == FOUND


def test_a_wheel_in_the_home_folder(load, tmp_path):
    wheel = tmp_path / ".local/lib/python3.12/site-packages/nvidia/cudnn"
    wheel.mkdir(parents=True)
    (wheel / "lib").symlink_to(REAL.parent)
    assert load(HOME=tmp_path) == f"91900 {wheel}/lib/libcudnn.so.9\n"


@pytest.mark.usefixtures("no_system_cudnn")
def test_the_last_places_and_the_list_of_all(load):
    assert load(CUDNN_PATH=REAL.parents[1]) == FOUND
    message = load(CONDA_PREFIX="/conda", CUDA_HOME="/cuda")
    for place in ("/conda/lib", "the system's loader", "/cuda/lib64", "CUDNN_LIBRARY"):
        assert place in message


def test_a_wrong_variable_ends_the_search_until_the_next_call(load, tmp_path):
    link = tmp_path / "later"
    output = load(link, REAL.parent, CUDNN_LIBRARY=link, VIRTUAL_ENV=sys.prefix)
    assert output.startswith("refused: cuDNN (libcudnn.so.9) was not found")
    assert f"CUDNN_LIBRARY={link}\n" in output
    assert output.endswith(f"91900 {link}/libcudnn.so.9\n")


def test_another_major_version_is_refused_unopened(load, tmp_path):
    fatal = "void abort(void); __attribute__((constructor)) void die(void) { abort(); }"
    mock(tmp_path, "cudnn", fatal).rename(tmp_path / "libcudnn.so.8.9.7")
    (tmp_path / "libcudnn.so.9").symlink_to("libcudnn.so.8.9.7")
    refusal = "is cuDNN 8, but these bindings are for cuDNN 9.19.0"
    assert refusal in load(CUDNN_LIBRARY=tmp_path)


@pytest.mark.usefixtures("no_system_cudnn")
def test_another_major_version_gives_way_to_the_right_one(load, tmp_path):
    mock(tmp_path, "cudnn", reporting(8907)).rename(tmp_path / "libcudnn.so.8")
    assert "libcudnn.so.8 is cuDNN 8, but" in load(LD_LIBRARY_PATH=tmp_path)
    assert load(LD_LIBRARY_PATH=tmp_path, CUDA_HOME=REAL.parents[1]) == FOUND


@pytest.mark.parametrize(("number", "named"), [(8907, "8.9.7"), (100201, "10.2.1")])
def test_the_version_function_has_the_last_word(load, tmp_path, number, named):
    library = mock(tmp_path, "cudnn", reporting(number))
    message = load(CUDNN_LIBRARY=library, LD_LIBRARY_PATH=REAL.parent)
    assert f"is cuDNN {named}, but these bindings are for cuDNN 9.19.0" in message


@pytest.mark.usefixtures("no_system_cudnn")
def test_a_missing_sublibrary_is_named(load, tmp_path):
    shutil.copy(REAL, tmp_path)
    assert "needs libcudnn_graph.so.9, which cannot" in load(CUDNN_LIBRARY=tmp_path)


def test_a_function_that_the_release_lacks(load, tmp_path):
    library = mock(tmp_path, "cudnn", reporting(90000))
    found, refused = load(
        CUDNN_LIBRARY=library, LD_LIBRARY_PATH=REAL.parent
    ).splitlines()
    assert found == f"90000 {library}"
    assert "has no function cudnnGetCudartVersion" in refused


def test_a_file_that_is_no_library(load, tmp_path):
    (tmp_path / "libcudnn.so.9").write_text("a download that went wrong")
    assert "libcudnn.so.9 cannot be opened" in load(CUDNN_LIBRARY=tmp_path)


def test_a_tracer_in_the_process_is_preferred(load, tmp_path):
    tracer = mock(tmp_path, "cudnn_trace", reporting(7))
    assert load(CUDNN_LIBRARY=REAL, LD_PRELOAD=tracer) == f"7 {REAL}\n"
