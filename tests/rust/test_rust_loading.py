"""The search of docs/loading.md, and each of its errors."""

import shutil
from pathlib import Path

import pytest

from tests.support import build_library, cudnn_library_folder, run
from tests.support.rust import build_program

SUBLIBRARIES = ["graph", "ops", "cnn", "adv"]
SITE = "lib/python3.12/site-packages"
WHEEL = f"{SITE}/nvidia/cudnn/lib"


@pytest.fixture(scope="module")
def probe(cudnn_crate, tmp_path_factory):
    """Runs probe.rs with no environment but the given one."""
    folder = tmp_path_factory.mktemp("probe")
    program = build_program(folder, Path(__file__).parent / "probe.rs", cudnn_crate)

    def steps(*arguments, **variables):
        settings = [f"{name}={value}" for name, value in variables.items()]
        return run("env", "-i", *settings, program, *arguments)

    return steps


@pytest.fixture(scope="module")
def no_system_cudnn(probe):
    if "was not found" not in probe("load").stdout:
        pytest.skip("this system has a cuDNN of its own")


def install(folder, version=91000, name="libcudnn.so.9", sublibraries=SUBLIBRARIES):
    """A release that has no function but `cudnnGetVersion`."""
    folder.mkdir(parents=True, exist_ok=True)
    source = folder / "version.c"
    source.write_text(f"unsigned long cudnnGetVersion(void) {{ return {version}; }}")
    soname = [f"-Wl,-soname,{name}"]
    main = build_library(folder, "main", source, flags=soname).rename(folder / name)
    if sublibraries:
        other = build_library(folder, "other", source)
        for each in sublibraries:
            shutil.copy(other, folder / f"libcudnn_{each}.so.9")
    return main


@pytest.mark.parametrize(
    ("variable", "value", "folder"),
    [
        ("CUDNN_LIBRARY", "libcudnn.so.9", ""),
        ("CUDNN_LIBRARY", "", ""),
        ("CUDNN_LIBRARY", "", "lib64"),
        ("VIRTUAL_ENV", "", WHEEL),
        ("CONDA_PREFIX", "", WHEEL),
        ("PATH", "bin", "local/lib/python3.12/dist-packages/nvidia/cu13/lib"),
        ("HOME", "", f".local/{WHEEL}"),
        ("CONDA_PREFIX", "", "lib"),
        ("LD_LIBRARY_PATH", "", ""),
        ("CUDNN_PATH", "", "lib"),
        ("CUDA_PATH", "", "lib64"),
        ("CUDA_HOME", "", "bin"),
    ],
)
def test_each_place(probe, no_system_cudnn, tmp_path, variable, value, folder):
    root = tmp_path / "café au lait"
    main = install(root / folder)
    (root / "bin").mkdir(exist_ok=True)
    (root / "bin" / "python3").touch()
    result = probe("load", "version", **{variable: root / value})
    assert result.stdout == f"{main}\n91000\n"


def test_order_of_places(probe, no_system_cudnn, tmp_path):
    places = {
        "LD_PRELOAD": ("process/libcudnn.so.9", "process"),
        "CUDNN_LIBRARY": ("chosen", "chosen"),
        "VIRTUAL_ENV": ("venv", f"venv/{WHEEL}"),
        "CONDA_PREFIX": ("conda", "conda/lib"),
        "LD_LIBRARY_PATH": ("system", "system"),
        "CUDNN_PATH": ("toolkit", "toolkit/lib"),
    }
    variables = {name: tmp_path / value for name, (value, _) in places.items()}
    files = {name: install(tmp_path / folder) for name, (_, folder) in places.items()}
    for name, file in files.items():
        assert probe("load", **variables).stdout == f"{file}\n"
        variables[name] = ""


def test_not_found_lists_the_places(probe, no_system_cudnn, tmp_path):
    (tmp_path / SITE).mkdir(parents=True)
    message = probe("load", VIRTUAL_ENV=tmp_path, CUDA_HOME=tmp_path / "cuda").stdout
    assert message.startswith("cuDNN (libcudnn.so.9) was not found")
    for place in (
        f"{SITE}/nvidia/*/lib",
        "system's loader",
        "cuda/lib64",
        "CUDNN_LIBRARY",
    ):
        assert place in message


def test_the_variable_ends_the_search_and_a_failure_is_not_kept(probe, tmp_path):
    main = install(tmp_path / WHEEL)
    steps = [
        "load",
        "available=cudnnGetVersion",
        "create",
        f"library={main}",
        "version",
    ]
    result = probe(*steps, VIRTUAL_ENV=tmp_path, CUDNN_LIBRARY=tmp_path / "typo")
    assert f"CUDNN_LIBRARY={tmp_path}/typo" in result.stdout
    assert result.stdout.endswith("false\nNone\n91000\n")
    assert (
        "cannot call cudnnCreate: cuDNN (libcudnn.so.9) was not found" in result.stderr
    )


@pytest.mark.parametrize("variable", ["CUDNN_LIBRARY", "LD_LIBRARY_PATH"])
def test_another_major_version_by_name(probe, no_system_cudnn, tmp_path, variable):
    old = install(tmp_path, 8907, "libcudnn.so.8", sublibraries=[])
    message = probe("load", **{variable: tmp_path}).stdout
    assert f"{old} is cuDNN 8, but these bindings are for cuDNN 9.19.0" in message


def test_another_major_version_behind_a_link(probe, tmp_path):
    link = tmp_path / "libcudnn.so.9"
    link.symlink_to(install(tmp_path, 8907, "libcudnn.so.8.9.7", sublibraries=[]))
    assert "is cuDNN 8.9.7, but" in probe("load", CUDNN_LIBRARY=link).stdout


@pytest.mark.parametrize(("number", "version"), [(8907, "8.9.7"), (101203, "10.12.3")])
def test_another_major_version_by_its_own_word(probe, tmp_path, number, version):
    message = probe("load", CUDNN_LIBRARY=install(tmp_path, number)).stdout
    assert f"is cuDNN {version}, but these bindings are for cuDNN 9.19.0" in message


def test_the_search_goes_on_past_another_major_version(probe, tmp_path):
    install(tmp_path / WHEEL, 8907, "libcudnn.so.8", sublibraries=[])
    main = install(tmp_path / "lib")
    assert probe("load", CONDA_PREFIX=tmp_path).stdout == f"{main}\n"


def test_the_real_library_without_a_sublibrary(probe, no_system_cudnn, tmp_path):
    for name in ("libcudnn.so.9", "libcudnn_graph.so.9"):
        shutil.copy(cudnn_library_folder() / name, tmp_path)
    steps = ["load", "create", f"library={cudnn_library_folder()}", "version"]
    result = probe(*steps, CUDNN_LIBRARY=tmp_path)
    assert f"{tmp_path}/libcudnn.so.9 needs libcudnn_ops.so.9" in result.stdout
    assert result.stdout.endswith("None\n91900\n")


def test_a_sublibrary_from_the_system(probe, tmp_path):
    main = install(tmp_path / "main", sublibraries=[])
    install(tmp_path / "rest")
    result = probe("load", CUDNN_LIBRARY=main, LD_LIBRARY_PATH=tmp_path / "rest")
    assert result.stdout == f"{main}\n"


def test_a_file_that_is_no_library(probe, tmp_path):
    (tmp_path / "libcudnn.so.9").write_text("half a download")
    message = probe("load", CUDNN_LIBRARY=tmp_path).stdout
    assert f"{tmp_path}/libcudnn.so.9 cannot be loaded" in message


def test_a_missing_function_fails_at_that_call_only(probe, tmp_path):
    main = install(tmp_path)
    steps = ["available=cudnnCreate", "available=cudnnGetVersion", "create", "version"]
    result = probe(*steps, CUDNN_LIBRARY=main)
    assert result.stdout == "false\ntrue\nNone\n91000\n"
    assert f"cannot call cudnnCreate: {main} has no such function" in result.stderr
    assert "panicked at src/main.rs" in result.stderr


def test_a_tracer_is_asked_for_what_the_library_has(probe, tmp_path):
    source = tmp_path / "trace.c"
    source.write_text(
        "long cudnnGetVersion(void) { return 5; } void cudnnCreate(void) {}"
    )
    soname = ["-Wl,-soname,libcudnn_trace.so"]
    tracer = build_library(tmp_path, "cudnn_trace", source, flags=soname)
    variables = {"CUDNN_LIBRARY": install(tmp_path), "LD_PRELOAD": tracer}
    assert probe("version", "available=cudnnCreate", **variables).stdout == "5\nfalse\n"
