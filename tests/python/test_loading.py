"""docs/loading.md, held against the real library in new processes."""

import sys

import pytest

from tests.support import build_library, cudnn_library_folder
from tests.support.python import generate, run_program

LOAD = """
    import cudnn_sys
    try:
        print(cudnn_sys.load(), cudnn_sys.cudnnGetVersion())
    except cudnn_sys.LibraryError as error:
        print("refused:", error)
"""
VARIABLES = ("VIRTUAL_ENV", "CONDA_PREFIX", "CUDNN_LIBRARY", "CUDNN_PATH", "CUDA_PATH")
NOWHERE = dict.fromkeys([*VARIABLES, "CUDA_HOME", "LD_LIBRARY_PATH"])
NOWHERE |= {"PATH": "/nonexistent", "HOME": "/nonexistent"}
REAL = cudnn_library_folder() / "libcudnn.so.9"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python-loading")
    generate(folder, "--header", "cudnn.h", "--no-docs")
    return folder


def load_with(package, **env):
    return run_program(LOAD, package, env=NOWHERE | env, site=False).stdout


def test_the_wheel_on_sys_path(package):
    assert run_program(LOAD, package, env=NOWHERE).stdout == f"{REAL} 91900\n"


@pytest.mark.parametrize(
    "env",
    [
        {"VIRTUAL_ENV": sys.prefix},
        {"PATH": f"{sys.prefix}/bin"},
        {"CONDA_PREFIX": REAL.parents[1]},
        {"CUDNN_PATH": REAL.parents[1]},
        {"LD_LIBRARY_PATH": REAL.parent},
        {"CUDNN_LIBRARY": REAL},
        {"CUDNN_LIBRARY": REAL.parent},
        {"CUDNN_LIBRARY": REAL.parents[1]},
        {"LD_PRELOAD": REAL, "CUDNN_LIBRARY": "/nonexistent"},
    ],
    ids="+".join,
)
def test_each_place(package, env):
    assert load_with(package, **env) == f"{REAL} 91900\n"


def test_not_found_lists_the_places(tmp_path):
    # Under another name, since this machine may have a cuDNN of its own.
    generate(tmp_path, "--header", "cudnn.h", "--lib", "cudnnx")
    message = load_with(tmp_path, CONDA_PREFIX="/conda", CUDA_HOME="/cuda")
    assert message.startswith("refused: cuDNN was not found. Looked for libcudnnx.so.9")
    for place in (
        "/conda/lib",
        "/cuda/lib64",
        "system's library path",
        "CUDNN_LIBRARY",
    ):
        assert place in message


def test_a_wrong_variable_ends_the_search(package):
    message = load_with(package, CUDNN_LIBRARY="/missing", VIRTUAL_ENV=sys.prefix)
    assert "not found" in message
    assert "CUDNN_LIBRARY=/missing" in message


@pytest.mark.parametrize("variable", ["CUDNN_LIBRARY", "LD_LIBRARY_PATH"])
def test_another_major_version_is_refused(tmp_path, variable):
    generate(tmp_path, "--cudnn", "8.9.7.29", "--no-docs")
    message = load_with(tmp_path, **{variable: REAL.parent})
    assert f"{REAL} is cuDNN 9, but these bindings are for cuDNN 8.9.7" in message


def test_the_version_function_has_the_last_word(package, tmp_path):
    (tmp_path / "old.c").write_text(
        "unsigned long cudnnGetVersion(void) { return 8907; }"
    )
    library = build_library(tmp_path, "cudnn", tmp_path / "old.c")
    message = load_with(package, CUDNN_LIBRARY=library, LD_LIBRARY_PATH=REAL.parent)
    assert "is cuDNN 8.9.7, but these bindings are for cuDNN 9.19.0" in message


def test_a_missing_sublibrary_is_named_and_can_be_put_right(package, tmp_path):
    (tmp_path / REAL.name).write_bytes(REAL.read_bytes())
    retry = f"""
    import os
    os.environ["CUDNN_LIBRARY"] = {str(REAL)!r}
    print(cudnn_sys.cudnnGetVersion())
    """
    env = NOWHERE | {"CUDNN_LIBRARY": tmp_path}
    first, second = run_program(LOAD + retry, package, env=env).stdout.splitlines()
    assert "needs its sub-library libcudnn_graph.so.9" in first
    assert second == "91900"


def test_newer_bindings_on_an_older_library(tmp_path):
    generate(tmp_path, "--cudnn", "9.29.0.40", "--no-docs")
    program = """
        import inspect, cudnn_sys as cudnn
        functions = [name for name in dir(cudnn) if name in cudnn._library.signatures]
        missing = [name for name in functions if not cudnn.is_available(name)]
        function = getattr(cudnn, missing[0])
        try:
            function(*[0] * len(inspect.signature(function).parameters))
        except cudnn.MissingFunctionError as error:
            print(len(missing), missing[0] in str(error), cudnn.cudnnGetVersion())
    """
    assert run_program(program, tmp_path).stdout == "23 True 91900\n"


def test_importing_loads_nothing(package):
    program = """
        import sys, cudnn_sys
        print("libcudnn" in open("/proc/self/maps").read(), "typing" in sys.modules)
    """
    assert run_program(program, package, site=False).stdout == "False False\n"


def test_the_newest_of_several_versions(tmp_path):
    (tmp_path / "foo.h").write_text("int major(void);")
    generate(tmp_path / "out", "--header", tmp_path / "foo.h")
    for major in (9, 13):
        (tmp_path / "foo.c").write_text(f"int major(void) {{ return {major}; }}")
        library = build_library(tmp_path, "foo", tmp_path / "foo.c")
        library.rename(f"{library}.{major}")
    program = "import foo_sys; print(foo_sys.major())"
    env = {"FOO_LIBRARY": tmp_path}
    assert run_program(program, tmp_path / "out", env=env).stdout == "13\n"


def test_a_folder_with_the_unversioned_name_alone(package, tmp_path):
    link = tmp_path / "libcudnn.so"
    link.symlink_to(REAL)
    assert load_with(package, CUDNN_LIBRARY=tmp_path) == f"{link} 91900\n"
