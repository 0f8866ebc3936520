"""One binding of 9.29, made with `--since`, against three real libraries."""

import sys
from functools import partial
from pathlib import Path

import pytest
import tomlkit

from cudnngen.sources import Source, load
from cudnngen.sources.shipped import shipped_snapshot
from tests.support import PINNED, cudnngen, java, run, rust
from tests.support.graphs import DEVICE, NEWEST, library_folder, plan_environment
from tests.support.python import generate, run_program

PROGRAMS = Path(__file__).parent / "programs"
SOURCE = ("--snapshot", shipped_snapshot(NEWEST))
OLDEST = "9.1.0.70"
TOO_OLD = "is cuDNN 9.19.0, but these bindings need 9.20.0 or later"
# What each program tries, with the minor release that it needs.
USES = {
    "CUDNN_BACKEND_OPERATION_SDPA_FWD_DESCRIPTOR": 13,
    "CUDNN_ATTR_REDUCTION_IS_DETERMINISTIC": 11,
    "CUDNN_DATA_INT4": 11,
    "CUDNN_BACKEND_OPERATION_ROPE_BWD_DESCRIPTOR": 24,
}


def python_probe(folder, since):
    generate(folder, *SOURCE, "--since", since)
    command = (sys.executable, PROGRAMS / "probe.py")
    return lambda *names, env, **others: run(
        *command, *names, env=env | {"PYTHONPATH": folder}, **others
    )


def rust_probe(folder, since):
    crate = rust.generate_crate(folder / "crate", *SOURCE, "--since", since)
    source = PROGRAMS / "probe.rs"
    return partial(run, rust.build_program(folder / "probe", source, crate / "checked"))


def java_probe(folder, since):
    classpath = java.build(folder / "project", *SOURCE, "--since", since)
    return java.compile_program(folder, classpath, PROGRAMS / "Probe.java").run


@pytest.fixture(scope="module", params=[python_probe, rust_probe, java_probe])
def make_probe(request):
    return request.param


@pytest.fixture(scope="module")
def probe(make_probe, tmp_path_factory):
    return make_probe(tmp_path_factory.mktemp("since"), "9.1")


def definitions(release):
    """From a release's own header: its functions, and its enumerators' values."""
    api = load(Source(cudnn=release), docs=False).api
    functions = dict.fromkeys(each.name for each in api.functions)
    return functions | {each.name: each.value for each in api.enumerators}


@pytest.mark.parametrize("loaded", [OLDEST, PINNED, NEWEST])
def test_it_knows_what_the_loaded_release_has(probe, loaded):
    ours, theirs = definitions(NEWEST), definitions(loaded)
    others = ("cudnnStatus_t", "CUDNN_DATA", "")
    result = probe(*ours, *others, env={"CUDNN_LIBRARY": library_folder(loaded)})
    available, *outcomes = result.stdout.splitlines()
    assert set(available.split()) == {name for name, _ in ours.items() & theirs.items()}
    version = loaded.rpartition(".")[0]
    assert outcomes == [
        (
            "ok"
            if name in theirs
            else f"{name} needs cuDNN 9.{minor}.0, but {version} is loaded"
        )
        for name, minor in USES.items()
    ]


def test_an_older_library_is_refused(make_probe, tmp_path):
    library = {"CUDNN_LIBRARY": library_folder(PINNED)}
    result = make_probe(tmp_path, "9.20")(env=library, status=None)
    assert result.returncode
    assert TOO_OLD in result.stderr


def test_a_newer_function_says_which_release_it_needs(tmp_path):
    generate(tmp_path, *SOURCE)
    code = "import cudnn_sys as raw; raw._library.bind('cudnnCausalConv1dForward')"
    library = {"CUDNN_LIBRARY": library_folder(PINNED)}
    result = run_program(code, tmp_path, env=library, status=1)
    assert "needs cuDNN 9.22.0, but 9.19.0 is loaded" in result.stderr


def test_a_graph_builds_on_an_older_release_or_says_why_not(tmp_path):
    generate(tmp_path, *SOURCE, "--since", "9.1")
    code = f"""
        from cudnn_sys import graph

        device = graph.Device.from_json(open({str(DEVICE)!r}).read())
        g = graph.Graph()
        a, b = (g.input(shape=(1, 64, 64), dtype="float16") for _ in "ab")
        g.build([g.relu(g.matmul(a, b))], device=device)
        print("built")
        graph.descriptors.OperationSoftmax(x=None, y=None)
    """
    result = run_program(code, tmp_path, env=plan_environment(PINNED), status=1)
    assert result.stdout == "built\n"
    assert "SOFTMAX_DESCRIPTOR needs cuDNN 9.20.0, but 9.19.0 is" in result.stderr


def test_since_in_the_config_file(tmp_path):
    table = {"snapshot": str(SOURCE[1]), "since": "9.20", "targets": ["python"]}
    config = tomlkit.dumps({"format": 1, "bindings": [table | {"output": "out"}]})
    (tmp_path / "cudnngen.toml").write_text(config)
    cudnngen("generate", cwd=tmp_path)
    library = {"CUDNN_LIBRARY": library_folder(PINNED)}
    code = "import cudnn_sys; cudnn_sys.load()"
    assert TOO_OLD in run_program(code, tmp_path / "out", env=library, status=1).stderr


def test_what_changed_in_the_range_is_reported(tmp_path):
    notes = generate(tmp_path, *SOURCE, "--since", "9.5").stderr
    assert "DENOM_FACTOR_MODE is not bound: cuDNN 9.8 removed it" in notes
    assert "CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR differs from 9.10 until 9.10.1" in notes
    # Its own declaration is the same, but a struct that it takes is not.
    assert "cudnnGnnAggSimpleForward differs from 9.26 until 9.28" in notes
    assert "KERNEL_CACHED" not in notes  # It was renumbered before the range.


@pytest.mark.parametrize("since", ["8.9", "9.30", "9", "9.1.1", "latest", ""])
def test_a_release_outside_the_range_is_refused(tmp_path, since):
    result = cudnngen("python", *SOURCE, "--since", since, "-o", tmp_path, status=2)
    assert "give a minor release from 9.0 to 9.29" in result.stderr
