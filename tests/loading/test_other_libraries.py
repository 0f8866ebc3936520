"""Libraries whose files or version numbers are not like cuDNN's."""

import sys
from functools import cache

import pytest

from tests.loading.copies import Copies
from tests.support import PINNED, cudnngen
from tests.support.java import compile_program, package
from tests.support.machines import Machine
from tests.support.python import run_program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are ELF's names")

HEADER = """
#include <stddef.h>
#define MAJOR 13
#define MINOR 2
size_t number(void);
"""
VERSIONED = (
    'format = 2\nversion_macros = ["MAJOR", "MINOR"]\nversion_function = "number"\n'
)
# By kind of library, its profile and its options.
KINDS = {
    "plain": ("format = 2", []),
    "driver": (
        f"{VERSIONED}version_packings = [{{ major = 1000, minor = 10 }}]",
        ["--lib", "libfoo.so.1"],
    ),
    "unstated": (VERSIONED.replace("format = 2", "format = 1"), []),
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
HERE = Machine()


@pytest.fixture(scope="module")
def call(language, tmp_path_factory):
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
            return [HERE.python, "-S", out / "main.py"]
        if language == "rust":
            return [HERE.build_rust(folder / "program", RUST, out)]
        (folder / "Main.java").write_text(JAVA)
        program = compile_program(folder, package(out), folder / "Main.java")
        return [*HERE.java_command(program, out), "Main"]

    return lambda kind, **env: HERE.run(*command(kind), env=env).stdout.strip()


@pytest.fixture
def install(tmp_path_factory, tmp_path):
    copies = Copies(HERE, tmp_path_factory.mktemp("copies"))
    source = "unsigned long number(void) {{ return {}; }}".format
    return lambda name, number: copies.library(tmp_path / name, source(number))


@pytest.mark.parametrize("variable", ["FOO_LIBRARY", "LD_LIBRARY_PATH"])
def test_the_newest_version_behind_a_linker_script(call, install, tmp_path, variable):
    for major in (1, 9, 13):
        install(f"libfoo.so.{major}", major)
    assert call("plain", **{variable: tmp_path}) == "13"
    (tmp_path / "libfoo.so").write_text("/* GNU ld script */\nINPUT(libfoo.so.13)\n")
    assert call("plain", **{variable: tmp_path}) == "13"


def test_a_versioned_name_in_the_process(call, install):
    held = install("held/libfoo.so.1", 1)
    assert call("plain", LD_PRELOAD=held, FOO_LIBRARY=install("libfoo.so", 2)) == "1"


def test_a_named_file_keeps_its_version(call, install, tmp_path):
    install("libfoo.so.13", 13000)
    message = call("driver", LD_LIBRARY_PATH=tmp_path)
    assert "libfoo.so.13 is foo 13, but" in message
    install("libfoo.so.1", 13010)
    assert call("driver", LD_LIBRARY_PATH=tmp_path) == "13010"


@pytest.mark.parametrize(("number", "found"), [(12080, "12.8.0"), (130200, "130.20.0")])
def test_the_profile_says_how_a_version_is_packed(call, install, number, found):
    message = call("driver", FOO_LIBRARY=install("libfoo.so.1", number))
    assert f"is foo {found}, but these bindings are for foo 13.2" in message


def test_without_a_packing_both_usual_ones_are_read(call, install):
    for number in (13200, 130200):
        file = install(f"{number}/libfoo.so.13", number)
        assert call("unstated", FOO_LIBRARY=file) == str(number)
    assert "is foo 12.8.0," in call("unstated", FOO_LIBRARY=install("foo", 120800))


def test_a_full_file_name_does_not_rename_the_parts(tmp_path):
    source = ["--cudnn", PINNED, "--lib", "libcudnn.so.9.19.0"]
    cudnngen("python", *source, "-o", tmp_path)
    code = "import cudnn_sys; print(cudnn_sys.cudnnGetVersion())"
    assert run_program(code, tmp_path).stdout == "91900\n"
