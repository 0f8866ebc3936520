"""Python compiles each listed graph for a described H200, with no GPU."""

import json
import os
import subprocess
import sys

import pytest

from tests.graph.graph_list import listed_graphs
from tests.support import PINNED, ROOT
from tests.support.graphs import DEVICE, GRAPH_RELEASES, NEWEST, plan_environment
from tests.support.python import generate


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Builds a graph in a process that is kept, since loading cuDNN takes a while."""
    processes = {}

    def start(bindings, library):
        environment = plan_environment(library)
        folder = tmp_path_factory.mktemp("bindings") / "python"
        generate(folder, "--cudnn", bindings, "--no-docs")
        return subprocess.Popen(
            [sys.executable, "-m", "tests.graph.build_listed", DEVICE],
            env=os.environ | environment | {"PYTHONPATH": f"{folder}:{ROOT}"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def build(name, bindings, library):
        key = bindings, library
        if key not in processes or processes[key].poll() is not None:
            processes[key] = start(*key)
        process = processes[key]
        print(name, file=process.stdin, flush=True)
        answer = process.stdout.readline()
        assert answer, f"the process ended with status {process.wait()}"
        found = json.loads(answer)
        major, minor, patch, _ = map(int, library.split("."))
        assert found.pop("version") == major * 10000 + minor * 100 + patch
        return found

    yield build
    for process in processes.values():
        process.communicate()


def check(listed, found):
    if listed.refused:
        assert listed.refused in found.get("refused", "")
        assert found["step"] == listed.steps[-1].result
    elif listed.unsupported:
        assert listed.unsupported in found.get("unsupported", "")
    else:
        assert "json" in found, found
        assert found["outputs"] == found["expected"]
        assert found["loaded"] == found["built"]
        holds_kernel = (listed.kernel or "") in found["json"]
        assert holds_kernel, f"the plan has no {listed.kernel} kernel"


@pytest.mark.parametrize(
    ("version", "listed"),
    [
        pytest.param(version, each, id=f"{version}-{each.name}")
        for version in GRAPH_RELEASES
        for each in listed_graphs(version)
    ],
)
def test_listed_graph(build, version, listed):
    check(listed, build(listed.name, version, version))


@pytest.mark.parametrize("name", ["attention-causal", "attention-backward-causal"])
@pytest.mark.parametrize(("bindings", "library"), [(PINNED, NEWEST), (NEWEST, PINNED)])
def test_attention_builds_with_the_library_of_another_release(
    build, name, bindings, library
):
    (listed,) = (each for each in listed_graphs() if each.name == name)
    check(listed, build(name, bindings, library))


def test_no_name_is_listed_twice():
    names = [each.name for each in listed_graphs()]
    assert sorted(names) == sorted(set(names))
