"""Libraries whose files or version numbers are not like cuDNN's."""

import sys
from functools import cache

import pytest

from tests.loading.copies import OPENING
from tests.support import PINNED, cudnngen
from tests.support.java import compile_program, package
from tests.support.python import run_program

pytestmark = pytest.mark.any_processor

HEADER = """
#include <stddef.h>
#define MAJOR 13
#define MINOR 2
size_t number(void);
"""
VERSIONED = (
    'format = 2\nversion_macros = ["MAJOR", "MINOR"]\nversion_function = "number"\n'
)
PACKING = "version_packings = [{ major = 1000, minor = 10 }]\n"
ASKED = VERSIONED.replace('"number"', '"version"') + 'name = "foo"\n'
# By kind of library, its profile and its options.
KINDS = {
    "plain": ("format = 2", []),
    "named": (VERSIONED + PACKING, ["--lib", "libfoo.so.1"]),
    "unstated": (VERSIONED.replace("format = 2", "format = 1"), []),
    # These are like CUDA's driver, NVRTC and cuBLAS.
    "driver": (
        f"""{ASKED}{PACKING}version_call = "packed"
        library = "libfoo.so.1"
        windows_file = "nvfoo.dll"
        serves_older = true""",
        [],
    ),
    "compiler": (
        f"""{ASKED}version_call = "numbers"
        windows_file = "foo64_{{major}}0_0.dll"
        companions = ["foo-builtins"]""",
        [],
    ),
    "algebra": (f'{ASKED}version_call = "properties"', []),
}
# For those: the file on Linux and on Windows, and a function that gives MAJOR.9.
ASKED_KINDS = {
    "driver": (
        ("libfoo.so.1", "nvfoo.dll"),
        "int version(int *packed) { *packed = MAJOR * 1000 + 90; return STATUS; }",
    ),
    "compiler": (
        ("libfoo.so.13", "foo64_130_0.dll"),
        "int version(int *a, int *b) { *a = MAJOR; *b = 9; return STATUS; }",
    ),
    "algebra": (
        ("libfoo.so.13", "foo64_13.dll"),
        "int version(int n, int *to) { *to = (int[]){MAJOR, 9, 0}[n]; return STATUS; }",
    ),
}
PYTHON = """
import foo_sys
try:
    print(foo_sys.number())
except foo_sys.LibraryError as error:
    print(error)
"""
RUST = """fn main() {
    match foo_sys::load() {
        Ok(()) => println!("{}", unsafe { foo_sys::number() }),
        Err(error) => println!("{error}"),
    }
}"""
JAVA = """public class Main {
    public static void main(String[] none) {
        try {
            System.out.println(cudnngen.foo.global.foo.number());
        } catch (cudnngen.foo.loader.LibraryException error) {
            System.out.println(error.getMessage());
        }
    }
}"""
# Like NVRTC, it opens its companion by bare name.
NUMBER = 'size_t number(void) { return OPEN("foo-builtins", "132") ? 2 : 1; }'


@pytest.fixture(scope="module")
def call(machine, language, tmp_path_factory):
    """Gives the number that a kind of bindings gets from the library, or the error."""

    @cache
    def command(kind):
        folder, (profile, options) = tmp_path_factory.mktemp(kind), KINDS[kind]
        (folder / "foo.h").write_text(HEADER)
        (folder / "foo.toml").write_text(profile)
        source = ["--header", "foo.h", "--profile", "foo.toml", *options]
        cudnngen(language, *source, "-o", "out", cwd=folder)
        out = folder / "out"
        if language == "python":
            (out / "main.py").write_text(PYTHON)
            return [machine.python, "-S", out / "main.py"]
        if language == "rust":
            return [machine.build_rust(folder / "program", RUST, out)]
        (folder / "Main.java").write_text(JAVA)
        program = compile_program(folder, package(out), folder / "Main.java")
        return [*machine.java_command(program, out), "Main"]

    return lambda kind, **env: machine.run(*command(kind), env=env).stdout.strip()


@pytest.fixture
def install(copies, tmp_path):
    source = "unsigned long number(void) {{ return {}; }}".format
    return lambda name, number: copies.library(tmp_path / name, source(number))


@pytest.fixture
def install_asked(machine, copies):
    """A library of one of `ASKED_KINDS`, under the name that the bindings expect."""

    def install(kind, folder, major=13, status=0):
        names, version = ASKED_KINDS[kind]
        source = "\n".join([OPENING, version, NUMBER])
        flags = (f"-DMAJOR={major}", f"-DSTATUS={status}")
        return copies.library(folder / names[machine.is_windows], source, flags)

    return install


@pytest.mark.parametrize("kind", ASKED_KINDS)
def test_asked_through_pointers(call, install_asked, machine, tmp_path, kind):
    def answer(**reported):
        install_asked(kind, tmp_path, **reported)
        return call(kind, **{machine.loader_path: tmp_path})

    assert answer(major=13) == "1"
    assert "is foo 12.9.0, but these bindings" in answer(major=12)
    assert answer(major=12, status=34) == "1"  # The file's name is all that is known.
    if kind == "driver":
        assert answer(major=14) == "1"
    else:
        assert "is foo 14.9.0, but these bindings are for foo 13.2" in answer(major=14)


@pytest.mark.parametrize("kind", ASKED_KINDS)
def test_asked_in_a_wheel(call, install_asked, machine, tmp_path, kind):
    linux = "lib/python3.12/site-packages/nvidia/cu13/lib"
    windows = "Lib/site-packages/nvidia/cu13/bin/x86_64"
    install_asked(kind, tmp_path / (windows if machine.is_windows else linux))
    assert call(kind, VIRTUAL_ENV=tmp_path) == "1"


def test_asked_with_a_companion(call, install_asked, machine, copies, tmp_path):
    main = install_asked("compiler", tmp_path)
    (tmp_path / machine.file("foo-builtins", 131)).write_text("half a download")
    assert call("compiler", FOO_LIBRARY=main) == "1"
    copies.library(tmp_path / machine.file("foo-builtins", 132))
    assert call("compiler", FOO_LIBRARY=main) == "2"


@pytest.mark.linux
def test_asked_behind_a_drivers_link(call, install_asked, tmp_path):
    link = install_asked("driver", tmp_path)
    link.symlink_to(link.rename(tmp_path / "libfoo.so.580.65.06"))
    assert call("driver", FOO_LIBRARY=link) == "1"


@pytest.mark.linux
@pytest.mark.parametrize("variable", ["FOO_LIBRARY", "LD_LIBRARY_PATH"])
def test_the_newest_version_behind_a_linker_script(call, install, tmp_path, variable):
    for major in (1, 9, 13):
        install(f"libfoo.so.{major}", major)
    assert call("plain", **{variable: tmp_path}) == "13"
    (tmp_path / "libfoo.so").write_text("/* GNU ld script */\nINPUT(libfoo.so.13)\n")
    assert call("plain", **{variable: tmp_path}) == "13"


@pytest.mark.linux
def test_a_versioned_name_in_the_process(call, install):
    held = install("held/libfoo.so.1", 1)
    assert call("plain", LD_PRELOAD=held, FOO_LIBRARY=install("libfoo.so", 2)) == "1"


@pytest.mark.linux
def test_a_named_file_keeps_its_version(call, install, tmp_path):
    install("libfoo.so.13", 13000)
    message = call("named", LD_LIBRARY_PATH=tmp_path)
    assert "libfoo.so.13 is foo 13, but" in message
    install("libfoo.so.1", 13010)
    assert call("named", LD_LIBRARY_PATH=tmp_path) == "13010"


@pytest.mark.linux
@pytest.mark.parametrize(("number", "found"), [(12080, "12.8.0"), (130200, "130.20.0")])
def test_the_profile_says_how_a_version_is_packed(call, install, number, found):
    message = call("named", FOO_LIBRARY=install("libfoo.so.1", number))
    assert f"is foo {found}, but these bindings are for foo 13.2" in message


@pytest.mark.linux
def test_without_a_packing_both_usual_ones_are_read(call, install):
    for number in (13200, 130200):
        file = install(f"{number}/libfoo.so.13", number)
        assert call("unstated", FOO_LIBRARY=file) == str(number)
    assert "is foo 12.8.0," in call("unstated", FOO_LIBRARY=install("foo", 120800))


@pytest.mark.skipif(sys.platform != "linux", reason="it is ELF's name")
def test_a_full_file_name_does_not_rename_the_parts(tmp_path):
    source = ["--cudnn", PINNED, "--lib", "libcudnn.so.9.19.0"]
    cudnngen("python", *source, "-o", tmp_path)
    code = "import cudnn_sys; print(cudnn_sys.cudnnGetVersion())"
    assert run_program(code, tmp_path).stdout == "91900\n"
