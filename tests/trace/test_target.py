"""The generated project: other releases and headers, and other ways to load cuDNN."""

import shutil
import sys

import pytest

from cudnngen.graph.schema import find_schema
from cudnngen.plans import checked_api
from cudnngen.sources import Source, load
from cudnngen.sources.shipped import shipped_snapshot
from cudnngen.targets.trace.traced_library import TracedLibrary
from tests.support import (
    CASES,
    PINNED,
    ROOT,
    build_library,
    cudnn_header,
    cudnngen,
    java,
    python,
    require,
    run,
    rust,
)
from tests.trace.kit import HERE, LINKED, REAL, calls_in, make, write_tracer

SNAPSHOT = ("--snapshot", shipped_snapshot(PINNED))


def exported(library):
    lines = run("nm", "-D", "--defined-only", library).stdout.splitlines()
    return {line.split()[2].partition("@")[0] for line in lines if " T " in line}


def test_it_wraps_every_function_and_needs_no_nvidia_file(kit):
    api = load(Source(snapshot=shipped_snapshot(PINNED))).api
    functions = {each.name for each in api.functions}
    assert exported(kit.tracer) == functions | {"dlsym", "dlvsym", "dladdr", "dlclose"}
    assert functions <= exported(REAL)
    dynamic = run("readelf", "-d", kit.tracer).stdout
    assert [line.split()[-1] for line in dynamic.splitlines() if "cudnn" in line] == [
        "[libcudnn_trace.so]"
    ]


def test_each_release_compiles(release, tmp_path):
    make(write_tracer(tmp_path, release), "-fsyntax-only")


def test_it_compiles_without_the_functions_that_it_would_ask(tmp_path):
    skip = ("cudnnGet*", "cudnnSetFilter4dDescriptor", "cudnnBackendGetAttribute")
    make(write_tracer(tmp_path, skip=skip), "-fsyntax-only")


def test_hooks_compile_beside_nvidias_header_also_as_cpp(kit):
    require("g++")
    standins = ROOT / "headers" / "standins"
    folders = ("-I", kit.folder, "-I", cudnn_header().parent, "-idirafter", standins)
    for compiler in ("gcc", "g++"):
        run(compiler, "-fsyntax-only", "-Werror", *folders, HERE / "hooks.c")
    assert len(exported(kit.folder / "libhooks.so")) == 19
    assert (kit.folder / "fromCudnn.h").read_text().count("void fromCudnn") == 19


def test_every_operation_writes_something():
    """A release that adds an operation needs its outputs in the profile."""
    loaded = load(Source(snapshot=shipped_snapshot("9.29.0.40")))
    meanings = TracedLibrary(loaded.api, loaded.profile).backend.meanings
    written = {each for each, meaning in meanings if meaning == "operation_writes"}
    schema = find_schema(checked_api(loaded.api, loaded.profile))
    operations = [each for each in schema.kinds.values() if each.is_operation]
    assert len(operations) == 32
    for kind in operations:
        assert written & {each.enumerator for each in kind.attributes}, kind.name


def test_tensor_arrays_of_8_and_functions_that_the_library_lacks(kit, tmp_path, trace):
    # No function has an in-out array, so a copy of the profile says that one does.
    profiles = shutil.copytree(ROOT / "cudnngen" / "profiles", tmp_path / "profiles")
    roles = profiles / "cudnn" / "roles.toml"
    table = "[[parameters]]\n"
    rule = 'functions = "cudnnRNNForwardTraining"\nnames = "y"\ndirection = "in,out"\n'
    roles.write_text(roles.read_text().replace(table, table + rule + table, 1))
    make(write_tracer(tmp_path, "8.9.7.29", profile=profiles / "cudnn.toml"))
    tracer, program = tmp_path / "libcudnn_trace.so", tmp_path / "old"
    libraries = (tracer, "-Wl,--no-as-needed", *LINKED)
    run("cc", "-I", tmp_path, "-o", program, HERE / "old.c", *libraries)
    env = kit.environment(trace, hooks=True) | {"LD_PRELOAD": tracer}
    result = run(program, env=env)
    not_supported_in_8 = 9
    assert result.stdout.splitlines()[8:13] == [
        "ApiName cudnnRNNForwardInference",
        "InputTensorArray 2 0x100 224",
        "OutputTensorArray 2 0x200 224",
        "Workspace 0x300 64",
        f"status {not_supported_in_8}",
    ]
    assert "InputOutputTensorArray 1 0x200 128" in result.stdout
    other_release, missing, also_missing = result.stderr.splitlines()
    assert "8.9.7" in other_release and "libcudnn.so.9" in other_release
    assert "cudnnRNNForwardInference" in missing and "cudnnFindRNN" in also_missing
    *_, forward, find = calls_in(trace)
    assert forward["accesses"][0]["shape"] == [2, 4, 8, 1]
    assert [each["bytes"] for each in find["accesses"]] == [128, 128, 32]
    report = cudnngen("report", trace, "--against", "9.19", status=1).stdout
    absent = " ".join(report.split("Not in cuDNN 9.19.0")[1].split())
    assert absent.startswith("2 cudnnRNNForwardInference use cudnnRNNForward: pass")
    # This tracer could not have seen the program call a function that is new in 9.
    blind = cudnngen("report", trace, "--against", "8.9.7", status=1)
    assert "may lack calls" in blind.stderr and str(REAL) in blind.stderr
    assert "Nothing can be checked against cuDNN 8.9.7" in blind.stdout


def test_a_header_without_a_profile(tmp_path, trace):
    (tmp_path / "shapes.h").write_text(
        "typedef enum { LOW = -1, HIGH = 5 } level;\n"
        "struct box { float sides[2]; level level; };\n"
        "double trace_me(struct box box, unsigned long long trace, level level);\n"
        "void absent(void);\n"
    )
    source = tmp_path / "shapes.c"
    source.write_text(
        '#include "shapes.h"\n'
        "double trace_me(struct box b, unsigned long long t, level l) { return l; }"
    )
    build_library(tmp_path, "shapes", source)
    cudnngen("trace", "--header", tmp_path / "shapes.h", "-o", tmp_path / "tracer")
    make(tmp_path / "tracer")
    (tmp_path / "main.c").write_text(
        '#include "shapes.h"\n'
        "struct box box = {{1.5, 2}, LOW};\n"
        "int main() { if (trace_me(box, -1, HIGH) == 5) absent(); }"
    )
    tracer = tmp_path / "tracer" / "libshapes_trace.so"
    run("cc", "-o", "main", "main.c", tracer, cwd=tmp_path)
    env = {
        "LD_PRELOAD": tracer,
        "LD_LIBRARY_PATH": tmp_path,
        "SHAPES_TRACE_FILE": trace,
    }
    result = run(tmp_path / "main", env=env, status=127)
    assert "no loaded library has absent" in result.stderr
    (call,) = calls_in(trace)
    assert call["result"] == 5
    assert call["arguments"] == {
        "box": {"sides": [1.5, 2], "level": "LOW"},
        "trace": 2**64 - 1,
        "level": "HIGH",
    }


def test_the_awkward_headers_compile(tmp_path):
    cudnngen("trace", "--header", CASES / "all.h", "--name", "cases", "-o", tmp_path)
    make(tmp_path, "-fsyntax-only")


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ("[trace]\nhook = 1", "unknown key 'hook'"),
        ('[trace.hooks]\nname = "f(); g"', "must be a C identifier"),
        ('[trace.report]\ncauses = "("', "is not a regular expression"),
        ('[trace.report]\ncauses = "x"', "must have one group"),
        ('[trace.hooks]\nname = "f"', "'header' is missing"),
        ('[trace.hooks]\nheader = "../x.h"', "must be the name of a header"),
    ],
)
def test_a_bad_profile_is_refused(tmp_path, table, complaint):
    (tmp_path / "bad.toml").write_text(f"format = 1\n{table}")
    options = ("--profile", "bad.toml", "-o", "out")
    result = cudnngen("trace", *SNAPSHOT, *options, cwd=tmp_path, status=2)
    assert complaint in result.stderr and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (
            "trace.toml",
            '"cudnnBackendExecute"',
            '"cudnnBackendFinalize"',
            "trace.backend.executors: cudnnBackendFinalize takes no plan and variant",
        ),
        (
            "trace.toml",
            "[like]",
            '[like]\ncudnnFindRNNDummy = "cudnnActivationForward"',
            "trace.like: cudnnFindRNNDummy has no parameter beta",
        ),
        ("roles.toml", '= "i64"', '= "i32"', "needs a type tag for int64_t"),
    ],
)
def test_a_profile_that_does_not_fit_the_header(tmp_path, file, old, new, complaint):
    profiles = shutil.copytree(ROOT / "cudnngen" / "profiles", tmp_path / "profiles")
    edited = profiles / "cudnn" / file
    edited.write_text(edited.read_text().replace(old, new))
    header = tmp_path / "more.h"
    header.write_text("#include <cudnn.h>\nint cudnnFindRNNDummy(void *y);")
    source = ("--header", header, "-I", cudnn_header().parent)
    options = ("--profile", profiles / "cudnn.toml", "-o", tmp_path / "out")
    assert complaint in cudnngen("trace", *source, *options, status=2).stderr


def test_a_plug_in_that_brings_cudnn_as_pytorch_does(kit, tmp_path, trace):
    source = tmp_path / "plugin.c"
    source.write_text(
        "long cudnnGetVersion(); long ask() { return cudnnGetVersion(); }"
    )
    plugin = build_library(tmp_path, "plugin", source, flags=LINKED)
    code = f"import ctypes; print(ctypes.CDLL({str(plugin)!r}).ask())"
    result = run(sys.executable, "-c", code, env=kit.environment(trace))
    assert result.stdout == "91900\n"
    assert [each["result"] for each in calls_in(trace)] == [91900]


def assert_one_descriptor_was_made(trace):
    *checks, call = calls_in(trace)
    assert {each["function"] for each in checks} == {"cudnnGetVersion"}  # The loader's.
    assert call["function"] == "cudnnCreateTensorDescriptor" and call["created"]


def test_our_python_bindings(kit, tmp_path, trace):
    python.generate(tmp_path, *SNAPSHOT)
    code = """
        from cudnn_sys import cudnnCreateTensorDescriptor, cudnnTensorDescriptor_t
        assert cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t()) == 0
    """
    python.run_program(code, tmp_path, env=kit.environment(trace))
    assert_one_descriptor_was_made(trace)


def test_our_rust_bindings(kit, tmp_path, trace):
    code = """use cudnn_sys::*; fn main() {
        let mut tensor = std::mem::MaybeUninit::uninit();
        let status = unsafe { cudnnCreateTensorDescriptor(tensor.as_mut_ptr()) };
        assert_eq!(status.0, 0);
    }"""
    crate = rust.generate_crate(tmp_path / "crate", *SNAPSHOT)
    program = rust.build_program(tmp_path / "program", code, crate)
    run(program, env=kit.environment(trace))
    assert_one_descriptor_was_made(trace)


def test_our_java_bindings(kit, tmp_path, tmp_path_factory, trace):
    _, classpath = java.cudnn_bindings(tmp_path_factory)
    source = tmp_path / "Traced.java"
    source.write_text("""
        import cudnngen.cudnn.*;
        import static cudnngen.cudnn.global.cudnn.*;
        public class Traced {
            public static void main(String[] arguments) {
                assert cudnnCreateTensorDescriptor(new cudnnTensorStruct()) == 0;
            }
        }""")
    java.compile_program(tmp_path, classpath, source).run(env=kit.environment(trace))
    assert_one_descriptor_was_made(trace)
