"""The bindings of real cuDNN releases."""

import zipfile
from pathlib import Path

import pytest

from cudnngen.resources import shipped
from cudnngen.sources import Source, load
from tests.support import (
    RELEASES,
    build_library,
    cudnn_header,
    cudnn_library_folder,
)
from tests.support.java import (
    PROGRAMS,
    build,
    cudnn_bindings,
    javadoc,
    reflect,
    run_checks,
)

HERE = Path(__file__).parent
GLOBAL = "cudnngen.cudnn.global.cudnn"


def test_the_real_library(tmp_path_factory, tmp_path):
    _, classpath = cudnn_bindings(tmp_path_factory)
    options = [
        f"-Dwheel={cudnn_library_folder()}",
        "--limit-modules=java.base,jdk.unsupported",  # As in a small jlink image.
    ]
    run_checks(tmp_path, classpath, PROGRAMS / "RealLibrary.java", options=options)


def test_every_name_arrives(release, tmp_path_factory, tmp_path):
    _, classpath = cudnn_bindings(tmp_path_factory, release)
    api = load(Source(cudnn=release)).api
    classes = [f"cudnngen.cudnn.{each.name}" for each in (*api.records, *api.opaques)]
    seen = reflect(tmp_path, classpath, GLOBAL, *classes)
    functions, _, enumerators, _ = RELEASES[release]

    assert sum(name.startswith("cudnn") for name in seen["method"]) == functions
    foreign = sum(len(enum.enumerators) for enum in api.enums if enum.foreign)
    assert len(seen["constant"]) == enumerators + foreign + len(api.constants)
    for each in api.enumerators:
        assert seen["constant"][each.name] == [["int", str(each.value)]]
    for each in api.constants:
        assert float(seen["constant"][each.name][0][1]) == each.value
    for each in (*api.functions, *api.macros):
        counts = {len(overload) - 1 for overload in seen["method"][each.name]}
        assert counts == {len(each.parameters)}, each.name
    members = (*api.functions, *api.enumerators, *api.records)
    deprecated = {each.name for each in members if each.deprecated is not None}
    assert seen["deprecated"].keys() - {o.name for o in api.opaques} == deprecated


def test_overloads(tmp_path_factory, tmp_path):
    _, classpath = cudnn_bindings(tmp_path_factory, "8.9.7.29")
    api = load(Source(cudnn="8.9.7.29")).api
    methods = reflect(tmp_path, classpath, GLOBAL)["method"]

    def forms(function, parameter):
        names = [each.name for each in api.by_name[function].parameters]
        return {each[names.index(parameter) + 1] for each in methods[function]}

    on_host = {"IntPointer", "IntBuffer", "int[]"}
    assert forms("cudnnCTCLoss", "hostLabels") == on_host
    assert forms("cudnnCTCLoss_v8", "labels") == {"IntPointer"}
    assert forms("cudnnMultiHeadAttnForward", "loWinIdx") == on_host
    assert forms("cudnnMultiHeadAttnForward", "devSeqLengthsQO") == {"IntPointer"}
    descriptors = forms("cudnnRNNForwardInference", "xDesc")
    assert descriptors == {"cudnnTensorStruct", "PointerPointer"}
    assert forms("cudnnSetStream", "streamId") == {"CUstream_st"}


def test_doxygen_becomes_javadoc(tmp_path_factory, tmp_path):
    project, classpath = cudnn_bindings(tmp_path_factory, "9.29.0.40")
    page = javadoc(project, classpath, tmp_path) / "cudnngen/cudnn/global/cudnn.html"
    markup = page.read_text()
    functions = load(Source(cudnn="9.29.0.40")).api.functions
    docs = [each.doc for each in functions if each.doc]
    for heading, expected in {
        "Parameters:": sum(bool(doc.parameters) for doc in docs),
        "Returns:": sum(bool(doc.returns) for doc in docs),
        "Since:": sum(bool(doc.since) for doc in docs),
        "See Also:": sum(bool(doc.see) for doc in docs),
    }.items():
        assert markup.count(f"<dt>{heading}</dt>") >= expected > 50, heading
    assert '<li><a href="#cudnnDestroyTensorDescriptor(' in markup
    assert "deprecation-comment" in markup


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    cudnn, cudnn_classpath = cudnn_bindings(tmp_path_factory)
    project = tmp_path_factory.mktemp("layers & more")
    source = ["--header", HERE / "uses.h", "-I", cudnn_header().parent]
    jar, _ = build(project, *source, "--name", "my-layers", "--uses", cudnn)
    return jar, *cudnn_classpath


def test_uses_defines_no_type_again(layers):
    with zipfile.ZipFile(layers[0]) as jar:
        package = zipfile.Path(jar, "cudnngen/my_layers/")
        classes = {each.name for each in package.iterdir() if each.is_file()}
    assert classes == {"layer_t.class"}


def test_uses_passes_values_between_packages(layers, tmp_path):
    real = cudnn_library_folder()
    flags = [f"-I{cudnn_header().parent}", f"-idirafter{shipped('headers')}/standins"]
    flags += [real / "libcudnn.so.9"]  # With no rpath: only the bindings can find it.
    library = build_library(tmp_path, "my-layers", HERE / "uses.c", flags=flags)
    env = {"MY_LAYERS_LIBRARY": library}
    run_checks(tmp_path, layers, PROGRAMS / "Uses.java", env=env)
