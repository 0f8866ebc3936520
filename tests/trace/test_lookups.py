"""Programs that look functions up by name, and what their lookups must still find."""

import shutil
import sys

import pytest

from tests.support import build_library, require, run
from tests.trace.kit import HERE, REAL, calls_in, make, write_tracer

FOUND = [
    "dlsym 91900",
    "dlvsym 91900",
    "missing 1 1",
    "other version 1",
    "no error 1",
    "file libcudnn.so.9",
    "next 2",
    "next versioned 1",
    "default 7",
]


def build_lookups(folder, *flags, compiler="cc"):
    """Each part of lookups.c becomes a file of its own."""
    source = (compiler, *flags, HERE / "lookups.c")
    for part in ("FIRST", "SECOND", "PLUGIN"):
        output = folder / f"lib{part.lower()}.so"
        run(*source, f"-D{part}", "-shared", "-fPIC", "-o", output)
    libraries = ("-Wl,--no-as-needed", folder / "libfirst.so", folder / "libsecond.so")
    run(*source, "-o", folder / "lookups", *libraries)
    return folder / "lookups"


def test_lookups_are_traced_and_find_what_they_did(kit, trace, tmp_path):
    command = build_lookups(tmp_path), REAL, tmp_path / "libplugin.so"
    assert run(*command).stdout.splitlines() == FOUND
    result = run(*command, env=kit.environment(trace))
    assert (result.stdout.splitlines(), result.stderr) == (FOUND, "")
    assert [each["result"] for each in calls_in(trace)] == [91900] * 2


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_a_sanitizer_starts_although_it_looks_up_first(kit, trace, tmp_path, sanitizer):
    (tmp_path / "main.c").write_text("int main() { return 7; }")
    run("cc", f"-fsanitize={sanitizer}", "-o", "main", "main.c", cwd=tmp_path)
    run(tmp_path / "main", env=kit.environment(trace), status=7)


def with_ctypes(kit, trace, code, env=None):
    start = f"from ctypes import *; real = CDLL({str(REAL)!r})"
    settings = kit.environment(trace) | (env or {})
    return run(sys.executable, "-c", f"{start}; {code}", env=settings)


def test_ctypes_and_the_librarys_own_lookups(kit, trace):
    code = "assert real.cudnnCreateTensorDescriptor(byref(c_void_p())) == 0"
    assert with_ctypes(kit, trace, code).stderr == ""
    (call,) = calls_in(trace)
    assert call["created"]["type"] == "cudnnTensorDescriptor_t"


def test_another_copy_keeps_its_functions_and_is_named(kit, trace, tmp_path):
    (tmp_path / "other.c").write_text("long cudnnGetVersion() { return 8; }")
    other = build_library(tmp_path, "other", tmp_path / "other.c")
    code = f"print(CDLL({str(other)!r}).cudnnGetVersion(), real.cudnnGetVersion())"
    result = with_ctypes(kit, trace, code)
    assert result.stdout == "8 91900\n" and len(calls_in(trace)) == 1
    assert f"looks cudnnGetVersion up in {other}" in result.stderr


def test_a_copy_that_is_tried_and_closed_makes_way_for_another(kit, trace, tmp_path):
    (tmp_path / "older.c").write_text("long cudnnGetVersion() { return 90000; }")
    flags = ["-Wl,-soname,libcudnn.so.9"]
    older = build_library(tmp_path, "cudnn", tmp_path / "older.c", flags=flags)
    code = f"""if True:
        import ctypes, _ctypes
        for path in ({str(older)!r}, {str(REAL)!r}):
            library = ctypes.CDLL(path)
            library.cudnnGetVersion()
            _ctypes.dlclose(library._handle)
    """
    result = run(sys.executable, "-c", code, env=kit.environment(trace))
    assert [each["result"] for each in calls_in(trace)] == [90000, 91900]
    assert result.stderr == ""


@pytest.mark.parametrize("is_first", [True, False])
def test_another_interposer_that_looks_up_the_real_function(
    kit, trace, tmp_path, is_first
):
    (tmp_path / "adding.c").write_text(
        "#include <dlfcn.h>\n"
        "long cudnnGetVersion() {"
        '  void *library = dlopen("libcudnn.so.9", RTLD_LAZY);'
        '  return 1 + ((long (*)())dlsym(library, "cudnnGetVersion"))();'
        "}"
    )
    both = [build_library(tmp_path, "adding", tmp_path / "adding.c"), kit.tracer]
    env = {"LD_PRELOAD": ":".join(map(str, both if is_first else both[::-1]))}
    result = with_ctypes(kit, trace, "print(CDLL(None).cudnnGetVersion())", env)
    assert (result.stdout, result.stderr) == ("91901\n", "")
    assert len(calls_in(trace)) == 1


def test_two_tracers_both_see_their_lookups(kit, trace, tmp_path):
    (tmp_path / "own.h").write_text("int answer(void);")
    (tmp_path / "own.c").write_text("int answer(void) { return 42; }")
    own = build_library(tmp_path, "own", tmp_path / "own.c")
    command = ("-m", "cudnngen", "trace", "--header", "own.h", "-o", "tracer")
    run(sys.executable, *command, cwd=tmp_path)
    make(tmp_path / "tracer")
    env = {
        "LD_PRELOAD": f"{tmp_path / 'tracer' / 'libown_trace.so'}:{kit.tracer}",
        "OWN_TRACE_FILE": trace,
    }
    code = f"CDLL({str(own)!r}).answer(); real.cudnnGetVersion()"
    assert with_ctypes(kit, trace, code, env).stderr == ""
    assert [each["result"] for each in calls_in(trace)] == [42, 91900]


def test_on_aarch64(trace, tmp_path):
    compiler = "aarch64-linux-gnu-gcc"
    if not (shutil.which(compiler) and shutil.which("qemu-aarch64")):
        pytest.skip("it needs the tools of --platforms")
    require("make")
    run("make", "-C", write_tracer(tmp_path), f"CC={compiler}", "CFLAGS=-Werror")
    (tmp_path / "mock.c").write_text("long cudnnGetVersion() { return 91900; }")
    (tmp_path / "versions").write_text("libcudnn.so.9 { cudnn*; };")
    mock = tmp_path / "libcudnn.so.9"
    options = ("-shared", "-fPIC", "-Wl,--version-script=versions")
    run(compiler, *options, "-o", mock, "mock.c", cwd=tmp_path)
    program = build_lookups(tmp_path, compiler=compiler)
    preload = f"LD_PRELOAD={tmp_path / 'libcudnn_trace.so'}"
    qemu = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E", preload)
    command = (*qemu, program, mock, tmp_path / "libplugin.so")
    assert run(*command, env={"CUDNN_TRACE_FILE": trace}).stdout.splitlines() == FOUND
    assert len(calls_in(trace)) == 2
