"""`--upstream`, built on the JavaCPP Presets project's own jar and NVIDIA's headers."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest

from cudnngen.resources import shipped
from cudnngen.sources import Source, load
from tests.support import CASES, RELEASES, cudnn_header, cudnngen, run
from tests.support.java import (
    PROGRAMS,
    QUICK_JVM,
    bytedeco_jar,
    compile_program,
    javac,
    joined,
    maven,
    reflect,
)

CUDA_PRESETS = "13.3-9.25-1.5.14"
PRESET = "src/main/java/org/bytedeco/cuda/presets/cudnn.java"
GLOBAL = "org.bytedeco.cuda.global.cudnn"
# The handles that the hand-written preset for cuDNN 7 has rules for.
CUDNN_7_HANDLES = {
    "cudnnHandle_t": "cudnnContext",
    "cudnnAlgorithmPerformance_t": "cudnnAlgorithmPerformanceStruct",
    "cudnnPersistentRNNPlan_t": "cudnnPersistentRNNPlan",
} | {
    f"cudnn{kind}Descriptor_t": f"cudnn{kind}Struct"
    for kind in """Tensor Filter Convolution Pooling LRN Activation SpatialTransformer
    OpTensor ReduceTensor Algorithm RNN RNNData Dropout CTCLoss""".split()  # noqa: SIM905
}


class Upstream:
    """Upstream's jar without its cuDNN, and stand-ins for the headers that it reads."""

    def __init__(self, folder):
        shutil.copy(Path(__file__).with_name("upstream.pom.xml"), folder / "pom.xml")
        goal = "org.apache.maven.plugins:maven-compiler-plugin:3.13.0:compile"
        repository = maven(folder, goal, f"-Dcuda.version={CUDA_PRESETS}")
        self.jar = bytedeco_jar(repository, "cuda", CUDA_PRESETS)
        with zipfile.ZipFile(self.jar) as jar:
            names = jar.namelist()
            jar.extractall(folder / "cuda", [n for n in names if "cudnn" not in n])
        own = [n for n in names if "cuda/cudnn/cudnn" in n]
        self.classes = [GLOBAL, *(n.removesuffix(".class") for n in own)]
        self.classpath = (folder / "cuda", bytedeco_jar(repository))
        self.include = folder / "include"
        self.include.mkdir()
        for standin in shipped("headers").glob("standins/*"):
            if standin.name.startswith(("cuda_runtime", "driver_types", "library_")):
                shutil.copy(standin, self.include)
        lister = compile_program(
            folder, self.classpath, PROGRAMS / "InheritedHeaders.java"
        )
        for header in lister.run("org.bytedeco.cuda.presets.cublas").stdout.split():
            path = self.include / header.strip("<>")
            path.parent.mkdir(exist_ok=True)
            path.touch()

    def javacpp(self, folder, headers, *arguments):
        classpath = joined([folder / "classes", *self.classpath])
        includes = f"-Dplatform.includepath={joined([headers, self.include])}"
        builder = ["-cp", classpath, "org.bytedeco.javacpp.tools.Builder", includes]
        run("java", *QUICK_JVM, *builder, *arguments, cwd=folder)

    def build(self, folder, headers):
        """Parse, compile, and check the JNI code. It gives the class path."""
        classpath = (folder / "classes", *self.classpath)
        options = [
            "-proc:none",
            "-nowarn",
            "-cp",
            joined(classpath),
            "-d",
            classpath[0],
        ]
        javac(*options, folder / PRESET)
        self.javacpp(folder, headers, "-d", "parsed", "org.bytedeco.cuda.presets.cudnn")
        javac(*options, *folder.glob("parsed/**/*.java"))
        generate = ["-nocompile", "-d", "jni", GLOBAL, "org.bytedeco.cuda.cudnn.*"]
        self.javacpp(folder, headers, *generate)
        jdk = Path(shutil.which("javac")).resolve().parents[1] / "include"
        includes = [f"-I{each}" for each in (headers, self.include, jdk, jdk / "linux")]
        run("g++", "-fsyntax-only", "-w", *includes, folder / "jni" / "jnicudnn.cpp")
        return classpath


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    return Upstream(tmp_path_factory.mktemp("upstream"))


def preset_for(folder, *source):
    cudnngen("java", "--upstream", *source, "-o", folder)
    assert [each.name for each in folder.rglob("*.java")] == ["cudnn.java"]
    return (folder / PRESET).read_text()


def members(classpath, classes):
    """Each public member with its class, as javap prints it."""
    listing = run("javap", "-public", "-cp", joined(classpath), *classes).stdout
    return {
        (header, member.replace(" native ", " "))
        for header, body in re.findall(r"^(public .*) \{\n((?: .*\n)*)", listing, re.M)
        for member in body.splitlines()
    }


def test_it_gives_every_function(release, upstream, tmp_path):
    preset_for(tmp_path, "--cudnn", release)
    classpath = upstream.build(tmp_path, cudnn_header(release).parent)
    seen = reflect(tmp_path, classpath, GLOBAL)
    api = load(Source(cudnn=release)).api

    functions = {name for name in seen["method"] if name.startswith("cudnn")}
    assert len(functions) == RELEASES[release][0]
    assert functions == {each.name for each in api.functions}
    assert seen["method"].keys() >= {each.name for each in api.macros}
    deprecated = {each.name for each in api.functions if each.deprecated is not None}
    assert seen["deprecated"].keys() == deprecated
    own = [
        member for enum in api.enums if not enum.foreign for member in enum.enumerators
    ]
    for each in (*own, *api.constants):
        assert float(seen["constant"][each.name][0][1]) == each.value, each.name
    assert seen["method"]["cudnnSetStream"] == [["int", "cudnnContext", "CUstream_st"]]
    if release == "9.29.0.40":
        released = members([upstream.jar], upstream.classes)
        assert len(released) == 1473
        assert released - members(classpath, upstream.classes) == set()


def test_a_second_name_is_callable(upstream, tmp_path):
    (tmp_path / "cudnn.h").write_text(
        "#define CUDNN_MAJOR 5\n#define CUDNN_MINOR 1\n#define CUDNN_PATCHLEVEL 07\n"
        "#define CUDNN_ALL (~0U >> 1)\n"
        "struct cudnnContext;\ntypedef struct cudnnContext *cudnnHandle_t;\n"
        "#define cudnnRun cudnnRun_v4\n"
        "int cudnnRun_v4(cudnnHandle_t handle, const float *x, long long count);\n"
    )
    project = tmp_path / "project"
    preset_for(project, "--header", tmp_path / "cudnn.h")
    seen = reflect(tmp_path, upstream.build(project, tmp_path), GLOBAL)
    assert sorted(seen["method"]["cudnnRun"]) == sorted(seen["method"]["cudnnRun_v4"])
    assert seen["constant"]["CUDNN_ALL"] == [["int", "2147483647"]]


def test_the_lists_are_those_of_the_release(release, tmp_path):
    text = preset_for(tmp_path, "--cudnn", release)
    major, minor, *_ = map(int, release.split("."))
    assert "inherit = cublas.class" in text
    assert f'link = "cudnn@.{major}"' in text
    windows = text.partition('value = {"windows-x86_64", "windows-arm64"}')[2]
    preloads = re.findall(r'"(\w+)"', windows.partition("}")[0])
    assert (preloads[0], preloads[-1]) == ("zlibwapi", f"cudnn64_{major}")
    assert ('"cudnn_ops_infer@.8"' in text) == (major == 8)
    assert ('"cudnn_heuristic64_9"' in text) == (major == 9)
    assert ('"cudnn_ext@.9"' in text) == ((major, minor) > (9, 19))
    assert ('"<cudnn_gnn_ops.h>"' in text) == ((major, minor) >= (9, 29))
    if major < 9:  # cuDNN 8 still has them all.
        rules = re.findall(r'new Info\("(\w+)"\)\.valueTypes\("(\w+)"\)', text)
        assert dict(rules).items() >= CUDNN_7_HANDLES.items()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (["--header", CASES / "enums.h"], "needs a profile with an [upstream] table"),
        (["--header", "cudnn.h", "--package", "a.b"], "leave out --package"),
    ],
)
def test_bad_usage(source, cause, tmp_path):
    assert (
        cause
        in cudnngen("java", "--upstream", *source, "-o", tmp_path, status=2).stderr
    )
