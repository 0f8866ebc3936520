"""The checked layer, for real cuDNN releases. What needs a GPU is in tests/gpu."""

import re
from pathlib import Path

from cudnngen.resources import shipped
from cudnngen.sources import Source, load
from tests.support import ROOT, build_library, cudnn_header
from tests.support.java import (
    PROGRAMS,
    compile_program,
    cudnn_bindings,
    javac,
    joined,
    reflect,
    run_checks,
)
from tests.support.spy import raw_only, spy_for

HERE = Path(__file__).parent
RNN_VARIANTS = ("rnnForwardWithoutCell", "rnnBackwardDataV8WithoutCell")
CHECKED = "src/main/java/cudnngen/cudnn/checked"
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def test_descriptors_attributes_and_errors(tmp_path_factory, tmp_path):
    _, classpath = cudnn_bindings(tmp_path_factory)
    run_checks(tmp_path, classpath, PROGRAMS / "CheckedValues.java", env=NO_GPU)


def test_lifetimes_and_what_reaches_the_library(tmp_path_factory, tmp_path):
    _, classpath = cudnn_bindings(tmp_path_factory)
    flags = [f"-I{cudnn_header().parent}", f"-idirafter{shipped('headers')}/standins"]
    flags += ["-Wl,-soname,libcudnn_trace.so"]
    spy = build_library(tmp_path, "cudnn_trace", HERE / "checked_spy.c", flags=flags)
    program = PROGRAMS / "CheckedLifetimes.java"
    run_checks(tmp_path, classpath, program, options=[f"-Dspy={spy}"])


def test_it_compiles_without_a_warning(release, tmp_path_factory, tmp_path):
    project, classpath = cudnn_bindings(tmp_path_factory, release)
    strictly = ("--release", "11", "-Xlint:all", "-Xdoclint:all,-missing", "-Werror")
    sources = (project / CHECKED).glob("*.java")
    javac(*strictly, "-cp", joined(classpath), "-d", tmp_path, *sources)


def test_each_function_is_wrapped_or_reported(release, tmp_path_factory, tmp_path):
    project, classpath = cudnn_bindings(tmp_path_factory, release)
    seen = reflect(tmp_path, classpath, "cudnngen.cudnn.checked.Cudnn")
    wrapped = {f"cudnn{name}".lower(): name for name in seen["method"]}
    overview = (project / CHECKED / "package-info.java").read_text()
    reported = re.findall(r"<li><code>(\w+)", overview)
    functions = load(Source(cudnn=release)).api.functions
    for each in functions:
        method = wrapped.pop(each.name.lower().replace("_", ""), None)
        if method:
            assert (method in seen["deprecated"]) == (each.deprecated is not None)
        else:
            is_part_of_a_class = re.search("Destroy|Backend.etAttribute", each.name)
            assert is_part_of_a_class or each.name in reported
    assert set(wrapped.values()) == {
        "getMultiHeadAttnBuffersForInference",
        *(RNN_VARIANTS if release[0] != "7" else ()),
    }
    assert sorted(reported) == raw_only(release)


def test_every_argument_reaches_its_parameter(release, tmp_path_factory, tmp_path):
    _, classpath = cudnn_bindings(tmp_path_factory, release)
    spy, lines = spy_for(release), []
    for call in spy.calls:
        words = (
            ",".join(map(str, value)) if isinstance(value, list) else str(value)
            for _, value in spy.samples(call)
        )
        lines.append(" ".join([call.name.camel, *words]))
    (tmp_path / "calls.txt").write_text("\n".join(lines))
    program = compile_program(tmp_path, classpath, PROGRAMS / "CallEach.java")
    environment = spy.build(tmp_path)
    program.run(tmp_path / "calls.txt", env=environment)
    spy.check(environment)


def test_the_manuals_first_example(tmp_path_factory, tmp_path):
    _, classpath = cudnn_bindings(tmp_path_factory)
    manual = (ROOT / "docs" / "checked-java.md").read_text()
    source = tmp_path / "Sizes.java"
    source.write_text(re.search("```java\n(.*?)```", manual, re.S)[1])
    promised = re.findall(r"println.*// (.*)", source.read_text())
    printed = compile_program(tmp_path, classpath, source).run().stdout
    assert printed.splitlines() == promised != []
