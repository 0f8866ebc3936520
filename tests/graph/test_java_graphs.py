"""Java's graph layer, as far as it goes with no GPU. The rest is in tests/gpu."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

from tests.graph.graph_list import listed_graphs
from tests.graph.java_steps import data_type, is_expressible, steps_class
from tests.support import ROOT
from tests.support.graphs import DEVICE, GRAPH_RELEASES, plan_environment
from tests.support.java import (
    compile_program,
    cudnn_bindings,
    javac,
    joined,
    run_checks,
)

PROGRAMS = Path(__file__).with_name("java")
SOURCES = "src/main/java/cudnngen/cudnn"


@cache
def compiled_graphs(release):
    """A plan takes a second to compile, so most graphs only become descriptors.

    Python compiles them all.
    """
    graphs = listed_graphs(release)
    buildable = [each for each in graphs if each.outputs and not each.unsupported]
    return buildable[::6] + [each for each in graphs if each.unsupported]


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """What became of each listed graph of a release, all in one process."""

    @cache
    def build_all(release):
        environment = plan_environment(release)
        project, classpath = cudnn_bindings(tmp_path_factory, release)
        folder = tmp_path_factory.mktemp("listed")
        checked = (project / SOURCES / "checked").glob("*.java")
        enums = [e.stem for e in checked if "extends Enumerator {" in e.read_text()]
        graphs = filter(is_expressible, listed_graphs(release))
        steps = folder / "Steps.java"
        steps.write_text(steps_class(graphs, compiled_graphs(release), enums))
        sources = (PROGRAMS / "ListedGraphs.java", PROGRAMS / "Lowered.java", steps)
        program = compile_program(folder, classpath, *sources)
        lines = program.run(DEVICE, env=environment).stdout.splitlines()
        return {each["name"]: each for each in map(json.loads, lines)}

    return build_all


def layout(dtype, shape, strides):
    """The stride of an axis of length 1 means nothing, so it is left out."""
    return dtype, list(shape), [s for n, s in zip(shape, strides, strict=True) if n > 1]


@pytest.mark.parametrize(
    ("version", "listed"),
    [
        pytest.param(version, each, id=f"{version}-{each.name}")
        for version in GRAPH_RELEASES
        for each in filter(is_expressible, listed_graphs(version))
    ],
)
def test_listed_graph(outcomes, version, listed):
    found = outcomes(version)[listed.name]
    major, minor, patch, _ = map(int, version.split("."))
    assert found["version"] == major * 10000 + minor * 100 + patch
    if listed.refused:
        assert listed.refused in found.get("refused", "")
        assert found["step"] == listed.steps[-1].result
    elif listed.unsupported:
        assert listed.unsupported in found.get("unsupported", "")
    else:
        assert "outputs" in found, found
        assert [layout(*each) for each in found["outputs"]] == [
            layout(data_type(each.dtype), each.shape, each.strides)
            for each in listed.outputs.values()
        ]
        if listed in compiled_graphs(version):
            assert found["loaded"] == found["built"]
            holds_kernel = (listed.kernel or "") in json.dumps(found["plan"])
            assert holds_kernel, f"the plan has no {listed.kernel} kernel"


@pytest.mark.parametrize("program", ["TypedDescriptors", "PlansWithoutGpu"])
def test_checks(program, tmp_path_factory, tmp_path):
    environment = plan_environment() | {"CUDA_VISIBLE_DEVICES": ""}
    _, classpath = cudnn_bindings(tmp_path_factory)
    source, options = PROGRAMS / f"{program}.java", [f"-Ddevice={DEVICE}"]
    run_checks(tmp_path, classpath, source, env=environment, options=options)


def test_mistakes_do_not_compile(tmp_path_factory, tmp_path):
    _, classpath = cudnn_bindings(tmp_path_factory)
    source = PROGRAMS / "Mistakes.java"
    result = javac("-cp", joined(classpath), "-d", tmp_path, source, status=1)
    lines = enumerate(source.read_text().splitlines(), 1)
    marked = {number for number, line in lines if "// Refused" in line}
    refused = re.findall(r"Mistakes.java:(\d+): error", result.stderr)
    assert set(map(int, refused)) == marked


def test_it_compiles_without_a_warning(release, tmp_path_factory, tmp_path):
    project, classpath = cudnn_bindings(tmp_path_factory, release)
    sources = list((project / SOURCES / "graph").rglob("*.java"))
    assert bool(sources) == release.startswith("9.")
    if sources:
        strictly = ("--release", "11", "-Xlint:all", "-Xdoclint:all,-missing")
        javac(*strictly, "-Werror", "-cp", joined(classpath), "-d", tmp_path, *sources)


def test_the_manuals_example_compiles(tmp_path_factory, tmp_path):
    _, classpath = cudnn_bindings(tmp_path_factory)
    manual = (ROOT / "docs" / "graph.md").read_text()
    source = tmp_path / "Manual.java"
    source.write_text(re.search("```java\n(.*?)```", manual, re.S)[1])
    compile_program(tmp_path, classpath, source)
