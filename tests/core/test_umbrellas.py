"""Which of the files that a header includes are bound, and which are reported."""

import re
from pathlib import Path

import pytest

from cudnngen.parse import Header, parse
from tests.support import build_library, cudnngen, require, run

UMBRELLA = {
    "lib.h": '#include "lib/core.h"\n#include <lib_proto.h>\n#define LIB_OK 0\n',
    "lib/core.h": "#include <stdlib.h>\nint lib_init(void);\n",
    "lib_proto.h": '#include "stdio.h"\nint lib_open(void);\n',
}
SYSTEM = dict.fromkeys(["stdio.h", "stdlib.h", "ctype.h", "locale.h"], "")
CUDA = dict.fromkeys(["cuda_runtime_api.h", "vector_types.h"], "")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def functions(api):
    return {each.name for each in api.functions}


def declared_by_gcc(header, folder, own):
    """The external functions that gcc sees in the files whose path matches `own`."""
    require("gcc")
    run("gcc", "-fsyntax-only", "-aux-info", folder / "listing", "-xc", header)
    pattern = r"^/\* (\S+):\d+:NC \*/ extern .*?(\w+) \((?!\*)"
    found = re.findall(pattern, (folder / "listing").read_text(), re.MULTILINE)
    return {name for file, name in found if re.search(own, file)}


def test_subfolders_and_angle_brackets_but_not_the_c_library(tmp_path):
    write(tmp_path, UMBRELLA)
    api = parse(Header(tmp_path / "lib.h"))
    assert set(api.by_name) == {"lib_init", "lib_open", "LIB_OK"}
    assert api.files == ("core.h", "lib_proto.h", "lib.h")
    assert api.skipped == ()


@pytest.mark.parametrize(
    ("header", "beside", "directive", "outcome"),
    [
        # In a folder of its own, all is the library's but copies of other projects.
        ("foo.h", {}, "<helper.h>", "bound"),
        ("foo.h", {}, "<sys/wait.h>", "bound"),
        ("foo.h", {"stdio.h": "", "cuda.h": ""}, "<error.h>", "bound"),
        ("foo.h", {f"cu/{name}": "" for name in CUDA}, "<cu/cusparse.h>", "ignored"),
        ("foo.h", {}, '"third_party/json.h"', "reported"),
        ("foo/net/http.h", SYSTEM, "<foo/base.h>", "bound"),
        ("foo/foo.h", SYSTEM, '"foo_video/foo_codec.h"', "bound"),
        ("foo/foo.h", SYSTEM, "<KHR/platform.h>", "reported"),
        # In a shared folder, it takes quotes or a common name.
        ("foo.h", SYSTEM, '"parts/a.h"', "bound"),
        ("foo.h", SYSTEM, "<foo/a.h>", "bound"),
        ("foo.h", SYSTEM, "<footarget.h>", "bound"),
        ("foo-client.h", SYSTEM, "<foo-util.h>", "bound"),
        ("gl.h", SYSTEM, "<glib.h>", "reported"),
        ("foo.h", SYSTEM, "<zlib.h>", "reported"),
        ("foo.h", {"../conda-meta/history": ""}, "<zlib.h>", "reported"),
        ("foo.h", SYSTEM, '"sys/wait.h"', "ignored"),
        ("foo.h", SYSTEM, '"unistd.h"', "ignored"),
        ("time_zone.h", SYSTEM, "<time.h>", "ignored"),
        ("math.h", SYSTEM, "<bits/mathcalls.h>", "reported"),
        ("linux/videodev2.h", SYSTEM, "<linux/v4l2-common.h>", "reported"),
        # CUDA's libraries lie beside the runtime, and beside each other.
        ("cupti.h", CUDA, "<cupti_result.h>", "bound"),
        ("cupti.h", CUDA, '"vector_types.h"', "bound"),
        ("cupti.h", CUDA, '"crt/host_defines.h"', "ignored"),
        ("cupti.h", CUDA, "<cusparse.h>", "ignored"),
        ("cuda_tools.h", CUDA | SYSTEM, "<cuda_fp16.h>", "ignored"),
    ],
)
def test_whose_a_file_is(tmp_path, header, beside, directive, outcome):
    root, name = tmp_path / "include", directive[1:-1]
    own = f"#include {directive}\nint own(void);"
    write(root, {header: own, **beside, name: "int other(void);"})
    api = parse(Header(root / header, include_folders=(root,)))
    assert functions(api) == ({"own", "other"} if outcome == "bound" else {"own"})
    assert [each.name for each in api.skipped] == [name] * (outcome == "reported")


def test_the_file_of_a_doubt_does_not_hide_the_librarys_own(tmp_path):
    files = {
        "foo.h": "#include <other.h>\nint own(void);",
        "other.h": "#include <foo/a.h>\nint other(void);",
        "foo/a.h": "int a(void);",
    }
    write(tmp_path, SYSTEM | files)
    assert functions(parse(Header(tmp_path / "foo.h"))) == {"own", "a"}


def test_what_include_reads_is_neither_bound_nor_reported(tmp_path):
    write(tmp_path, UMBRELLA)
    api = parse(Header(tmp_path / "lib.h", includes=(tmp_path / "lib" / "core.h",)))
    assert (functions(api), api.skipped) == ({"lib_open"}, ())


def test_an_unclear_file_is_counted_and_fails_strict(tmp_path):
    files = {
        "src/foo.h": "#include <bar.h>\nbar_t own(void);",
        "opt/bar.h": '#pragma once\n#define BAR_H\n#include "baz.h"\n'
        "typedef int bar_t;\nint bar(void);\n#define BAR 1\n",
        "opt/baz.h": "int baz(void);",
    }
    write(tmp_path, files)
    command = ("python", "--header", "src/foo.h", "-Iopt", "--strict")
    printed = cudnngen(*command, cwd=tmp_path, status=1).stderr
    assert "skipped bar.h: it is unclear whose file this is" in printed
    assert "3 declarations in baz.h, bar.h" in printed
    assert not (tmp_path / "generated").exists()
    cudnngen(*command, "--skip", "bar.h", cwd=tmp_path)
    assert "3 functions" in cudnngen(*command, "--bind", "ba?.h", cwd=tmp_path).stdout


@pytest.mark.parametrize(("name", "warns"), [("base", False), ("renamed", True)])
def test_the_files_of_used_bindings_are_not_bound_again(tmp_path, name, warns):
    files = {
        "base/base.h": "typedef struct base *base_t;\nbase_t base_new(void);",
        "user.h": '#include "base/base.h"\nint use(base_t base);',
    }
    write(tmp_path, files)
    base = ("--header", "base/base.h", "--name", name, "-o", "first")
    cudnngen("python", *base, cwd=tmp_path)
    result = cudnngen("python", "--header", "user.h", "--uses", "first", cwd=tmp_path)
    module = (tmp_path / "generated/python/user_sys/__init__.py").read_text()
    assert f"from {name}_sys import" in module
    assert "base_new" not in module
    assert ("skipped base/base.h" in result.stderr) == warns


def test_diff_sees_the_same_files(tmp_path):
    write(tmp_path / "old", UMBRELLA)
    write(tmp_path / "new", UMBRELLA | {"lib/core.h": "", "lib_proto.h": ""})
    result = cudnngen("diff", "old/lib.h", "new/lib.h", cwd=tmp_path, status=None)
    assert "lib_init" in result.stdout
    assert "lib_open" in result.stdout


def test_verify_sees_the_same_files_and_no_namesake(tmp_path):
    types = {"lib/types.h": "#include <sys/types.h>\ntypedef off_t lib_offset;"}
    core = {"lib/core.h": '#include "types.h"\nint lib_init(void);'}
    source = {
        "lib.c": "int lib_init(void) { return 0; } int lib_open(void) { return 0; }"
    }
    write(tmp_path, UMBRELLA | types | core | source)
    library = {"LIB_LIBRARY": str(build_library(tmp_path, "lib", tmp_path / "lib.c"))}
    cudnngen("python", "--header", "lib.h", "-o", "out", "--strict", cwd=tmp_path)
    verify = ("verify", "out", "--header", "lib.h")
    cudnngen(*verify, cwd=tmp_path, env=library)
    write(tmp_path, {"lib/types.h": types["lib/types.h"] + "int lib_new(void);"})
    assert "lib_new" in cudnngen(*verify, cwd=tmp_path, env=library, status=1).stdout


def test_an_installed_library_is_reported_only_where_it_is_gathered(read):
    if not Path("/usr/include/zlib.h").exists():
        pytest.skip("zlib's headers are not installed")
    api = read("#include <zlib.h>\nint own(z_streamp stream);")
    assert (functions(api), api.skipped) == ({"own"}, ())
    assert [s.name for s in read("#include <zlib.h>\n#define A 1").skipped] == [
        "zlib.h"
    ]


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("lzma.h", "lzma"),
        ("sodium.h", "sodium"),
        ("git2.h", "git2"),
        ("X11/Xlib.h", "X11/"),
        ("CL/cl.h", "CL/"),
    ],
)
def test_installed_umbrellas_against_gcc(tmp_path, name, own):
    if not (path := Path("/usr/include", name)).exists():
        pytest.skip(f"{name} is not installed")
    api = parse(Header(path), docs=False)
    expected = declared_by_gcc(path, tmp_path, own)
    assert len(expected) > 100
    assert functions(api) <= expected
    assert expected <= api.names | {each.name for each in api.skipped}
