"""Records that ctypes would put in the wrong registers: right, or skipped."""

import ctypes

import pytest

from tests.support import build_library
from tests.support.python import generate, import_package

PASSED = {
    "many_members": "union { int a, b, c, d, e, f, g, h, i, j; }",
    "mixed_words": "struct { union { float f; char c; } a; double b[2]; }",
    "two_words": "struct { union { long l; double d; } a; float b; int c; }",
    "grid": "struct { short cells[2][3]; }",
    "large_union": "union { double values[5]; float first; }",
    "large_packed": "struct __attribute__((packed)) { char tag; long values[2]; }",
}
SKIPPED = {
    "floats": "union { float f; double d; }",
    "float_word": "struct { union { int i; float f; } a; double b; }",
    "float_grid": "struct { float cells[2][2]; }",
    "small_packed": "struct __attribute__((packed)) { char tag; int value; }",
}


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("by-value")
    shapes = PASSED | SKIPPED
    signature = "{0} echo_{0}(int before, {0} value, double after, {0} *seen)".format
    body = " { if (before == 1 && after == 2) *seen = value; return value; }\n"
    (folder / "echo.h").write_text(
        "".join(
            f"typedef {shapes[name]} {name};\n{signature(name)};\n" for name in shapes
        )
    )
    source = '#include "echo.h"\n' + "".join(signature(name) + body for name in shapes)
    (folder / "echo.c").write_text(source)
    result = generate(folder / "out", "--header", folder / "echo.h")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(
            "ECHO_LIBRARY", str(build_library(folder, "echo", folder / "echo.c"))
        )
        yield import_package(folder / "out", "echo_sys"), result.stderr


@pytest.mark.parametrize("name", PASSED)
def test_passed_and_returned_whole(generated, name):
    record, echo = getattr(generated[0], name), getattr(generated[0], f"echo_{name}")
    pattern, seen = bytes(range(1, ctypes.sizeof(record) + 1)), record()
    returned = echo(1, record.from_buffer_copy(pattern), 2, seen)
    assert type(returned) is record
    assert bytes(returned) == bytes(seen) == pattern


@pytest.mark.parametrize("name", SKIPPED)
def test_skipped_with_the_reason(generated, name):
    assert f"skipped echo_{name}: ctypes cannot pass" in generated[1]
