"""The graph module, with the real library, a described H200 and no GPU."""

import json

import pytest

from tests.graph.graph_list import listed_graphs
from tests.rust.graph import programs
from tests.support import PINNED, ROOT, run
from tests.support.graphs import DEVICE, GRAPH_RELEASES, plan_environment
from tests.support.rust import (
    build_program,
    cargo,
    check_rejected,
    generate_crate,
    write_program,
)

CHECKS = ("descriptors", "graphs", "saving", "runs", "workspace", "determinism")


@pytest.fixture(scope="module", params=GRAPH_RELEASES)
def version(request):
    return request.param


@pytest.fixture(scope="module")
def checked(version, cudnn_crate, tmp_path_factory):
    if version == PINNED:
        return cudnn_crate / "checked"
    folder = tmp_path_factory.mktemp("crate")
    return generate_crate(folder, "--cudnn", version, "--no-docs") / "checked"


@pytest.fixture(scope="module")
def program(cudnn_crate, tmp_path_factory):
    source, checked = programs.HERE / "no_gpu.rs", cudnn_crate / "checked"
    return build_program(tmp_path_factory.mktemp("no-gpu"), source, checked)


@pytest.mark.parametrize("check", CHECKS)
def test_on_the_real_library(program, check):
    run(program, DEVICE, check, env=plan_environment() | {"CUDA_VISIBLE_DEVICES": ""})


def test_a_matmul_and_a_convolution_of_one_input_are_an_error(program):
    run(program, DEVICE, "mixture", env=plan_environment())


def test_the_manuals_examples_compile(cudnn_crate, tmp_path):
    manual = (ROOT / "docs" / "graph.md").read_text("utf-8")
    first, second = (each.split("```")[0] for each in manual.split("```rust")[1:])
    source = f"mod first {{ {first} }} mod second {{ {second} }} fn main() {{}}"
    cargo("check", cwd=write_program(tmp_path, source, cudnn_crate / "checked"))


def test_what_must_not_compile(cudnn_crate, tmp_path):
    check_rejected(tmp_path, programs.HERE / "rejected.rs", cudnn_crate / "checked")


def test_careless_arguments_crash_nothing(version, checked, tmp_path):
    built = build_program(tmp_path, programs.careless_source(version), checked)
    result = run(built, DEVICE, 1, 150, env=plan_environment(version), status=None)
    assert result.returncode == 0, result.stderr[-2000:]
    lines = result.stdout.splitlines()
    successes = {name: int(count) for name, count in map(str.split, lines)}
    assert sum(map(bool, successes.values())) > len(successes) / 2
    for name in ("Engine", "OperationGraph", "EngineHeuristics", "ExecutionPlan"):
        assert 0 < successes[name] < 150, name


def test_listed_graphs(version, checked, tmp_path, subtests):
    built = build_program(tmp_path, programs.listed_source(version), checked)
    run(built, DEVICE, tmp_path, env=plan_environment(version))
    for listed in listed_graphs(version):
        with subtests.test(listed.name):
            check_outcome(listed, (tmp_path / f"{listed.name}.txt").read_text())


def check_outcome(listed, outcome):
    if listed.refused:
        assert outcome.startswith(f"refused at {listed.steps[-1].result}: ")
        assert listed.refused in outcome
    elif listed.unsupported:
        assert outcome.startswith("unsupported at build: ")
        assert listed.unsupported in outcome
    else:
        assert outcome.startswith("{"), outcome
        assert json.loads(outcome)["cudnngen"].count(";out:") >= len(listed.outputs)
        holds_kernel = (listed.kernel or "") in outcome
        assert holds_kernel, f"the plan has no {listed.kernel} kernel"
