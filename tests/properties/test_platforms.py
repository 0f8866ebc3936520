"""Nothing emitted assumes x86-64 Linux. clang's --target is the oracle for the rest."""

import json
import re
from functools import cache

import pytest

from cudnngen import ir, targets
from cudnngen.sources import Source, load
from tests.support import PINNED, require, run
from tests.support.python import run_program
from tests.support.verify import generate

LINUX, WINDOWS, ARM = "x86_64-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-linux-gnu"
HEADER = r"""
#include <stddef.h>
#include <stdint.h>
typedef struct { char c; long l; unsigned long u; size_t n; int64_t w; } mixed_t;
long wide(long a, unsigned long b, size_t c, ptrdiff_t d, uint64_t e, char f);
#define BIG 0x100000000
#define DECIMAL 4294967295
#define LARGEST UINT64_MAX
#define SHIFTED (UINT64_C(1) << 40)
#define NO_SIZE ((size_t)-1)
#define ALL_LONG (~0UL)
#define SMALL_LONG 5L
#define HIGH_CHAR ((char)200)
#define SCALE(x) ((size_t)(x) * 0x100000000)
#define AS_CHAR(x) ((char)(x))
"""
# What ctypes is on each platform, as far as C's types go.
PRETEND = {
    WINDOWS: "ctypes.c_long, ctypes.c_ulong = ctypes.c_int32, ctypes.c_uint32",
    ARM: "os.uname = lambda: types.SimpleNamespace(machine='aarch64')",
}


@cache
def cudnn(triple):
    return load(Source(cudnn=PINNED, triple=triple), docs=False)


@pytest.fixture
def header(tmp_path):
    (tmp_path / "portable.h").write_text(HEADER)
    return tmp_path / "portable.h"


@pytest.mark.parametrize("triple", [WINDOWS, ARM])
@pytest.mark.parametrize("target", targets.LANGUAGES)
def test_cudnn_bindings_are_the_same_everywhere(target, triple):
    guard = re.compile(r"has_data_model\(|#if UINTPTR_MAX")

    def lines(loaded):
        bindings = targets.Bindings(loaded.api, loaded.profile)
        files = targets.render(target, bindings).files
        # Layout assertions say which data model they are for.
        return {
            name: [line for line in text.splitlines() if not guard.search(line)]
            for name, text in files.items()
        }

    assert cudnn(triple).api.platform != cudnn(LINUX).api.platform
    assert lines(cudnn(triple)) == lines(cudnn(LINUX))


@pytest.mark.parametrize("triple", [WINDOWS, ARM])
def test_python_made_on_linux_follows_the_platform(header, tmp_path, triple):
    generate("python", tmp_path / "out", Source(header=header, triple=LINUX))
    there = load(Source(header=header, triple=triple)).api
    program = f"""
        import ctypes, json, os, types
        {PRETEND[triple]}
        import portable_sys as p
        print(json.dumps([
            [getattr(p, name) for name in {[each.name for each in there.constants]}],
            [getattr(p.mixed_t, name).offset for name, _ in p.mixed_t._fields_],
            [ctypes.sizeof(each) for each in p._library.signatures["wide"][1]],
            [ctypes.sizeof(p.mixed_t), p.SCALE(3), p.AS_CHAR(200)],
        ]))
    """
    record, function = there.by_name["mixed_t"], there.by_name["wide"]
    assert json.loads(run_program(program, tmp_path / "out").stdout) == [
        [each.value for each in there.constants],
        [each.offset for each in record.fields],
        [there.size_of(each) for each in ir.types_in(function)],
        [record.size, 3 << 32, there.by_name["HIGH_CHAR"].value],
    ]


@pytest.mark.parametrize("triple", [WINDOWS, ARM])
def test_rust_made_on_linux_follows_the_platform(header, tmp_path, triple):
    """The crate's own files, compiled with that platform's `c_long` and `c_char`."""
    require("rustc")
    generate("rust", tmp_path / "out", Source(header=header, triple=LINUX))
    there = load(Source(header=header, triple=triple)).api
    record = there.by_name["mixed_t"]
    aliases = {
        WINDOWS: "pub type c_long = i32; pub type c_ulong = u32;",
        ARM: "pub type c_char = u8;",
    }
    facts = [f"{each.name} as i128 == {each.value}" for each in there.constants]
    facts += [f"size_of::<mixed_t>() == {record.size}", "SCALE(3) == 3 << 32"]
    facts += [f"offset_of!(mixed_t, {f.name}) == {f.offset}" for f in record.fields]
    facts += [f"AS_CHAR(200) as i32 == {there.by_name['HIGH_CHAR'].value}"]
    sources = tmp_path / "out" / "src"
    with (sources / "types.rs").open("a") as types:
        types.write(aliases[triple])
    (sources / "there.rs").write_text(
        "#[macro_use] mod support; mod types; mod constants; mod macros;"
        "use {types::*, constants::*, macros::*, core::mem::*};"
        + "".join(f"const _: () = assert!({fact});\n" for fact in facts)
    )
    options = ("--edition=2021", "--crate-type=lib", "--emit=metadata", "-Awarnings")
    run("rustc", *options, "there.rs", cwd=sources)


@pytest.mark.parametrize("triple", [WINDOWS, ARM])
def test_java_leaves_the_platform_to_its_c_compiler(header, tmp_path, triple):
    def files(platform):
        source = Source(header=header, triple=platform)
        return generate("java", tmp_path / platform, source).output.files

    here, there = files(LINUX), files(triple)
    (forwarders,) = [text for name, text in here.items() if "forwarders" in name]
    assert "long, unsigned long, size_t, ptrdiff_t, uint64_t, char" in forwarders
    for name in here:
        if name.endswith("_declarations.h") or "/presets/" in name:
            assert here[name] == there[name]
