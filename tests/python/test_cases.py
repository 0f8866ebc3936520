"""tests/cases/all.h, called through the generated package."""

import ctypes as c
import math
import pickle
import struct
import sys

import pytest

from tests.support import CASES, run
from tests.support.python import generate, import_package


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python-cases")
    return folder, generate(folder, "--header", CASES / "all.h", "--name", "cases")


@pytest.fixture(scope="module")
def lib(generated, cases_library):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CASES_LIBRARY", str(cases_library))
        yield import_package(generated[0], "cases_sys")


def test_enums_are_open_and_keep_aliases(lib):
    status = lib.run(lib.FLAG_TOP, lib.SIGN_LOW)
    assert (status, type(status), status.name) == (3015, lib.status_t, None)
    assert repr(status) == "status_t(3015)"
    assert lib.run_old() is lib.STATUS_BAD is lib.status_t(2000)
    assert (lib.STATUS_OLD, lib.STATUS_OLD.name) == (2000, "STATUS_OLD")
    assert (lib.FLAG_TOP, lib.SIGN_LOW, lib.NO_TYPE) == (2147483648, -1, 7)
    assert type(lib.ONLY_ONE) is lib.single_t
    assert pickle.loads(pickle.dumps(lib.STATUS_BAD)) is lib.STATUS_BAD
    assert lib.run_old.__deprecated__ == "use run"


def test_enums_of_other_widths(lib):
    assert lib.tiny_echo(lib.TINY_TOP) is lib.TINY_TOP is lib.FAVOURITE
    assert lib.huge_echo(lib.HUGE_TOP) == 1 << 32


def test_reserved_words(lib):
    assert lib.keywords(lambda_=1, type=2, in_=3, self=4, final=5, from_=6) == 123456
    assert lib.yield_(1) == 2
    assert (lib.None_.name, lib.reserved_t.match) == ("None", 1)
    assert lib.words_t(1, 2).class_ == 2


def test_functions(lib):
    assert lib.workspace(1 << 40) == (1 << 40) + 1
    handles = (lib.desc_t * 2)(0, 4)
    lib.describe(lib.dims_t(0, 0, 0, 1), (c.c_int * 2)(0, 2), lib.desc_t(3), handles)
    assert lib.describe_any(None) == lib.describe_v2(None) == 1234
    assert lib.unnamed(1, 2.5) == 26
    buffer = c.create_string_buffer(16)
    assert (lib.name_of(buffer), buffer.value) == (5, b"cases")
    assert lib.renamed() == 2
    assert (lib.is_odd(255), lib.is_null_file(None)) == (True, 1)
    assert lib.count_names((c.c_char_p * 3)(b"a", b"b", None)) == 2
    assert lib.grid_corner((c.c_int64 * 3 * 2)((1, 2, 3), (4, 5, 1 << 40))) == 1 << 40


def test_a_missing_function_fails_alone(lib):
    assert not lib.is_available("absent")
    with pytest.raises(lib.MissingFunctionError, match="no function absent"):
        lib.absent()
    assert all(map(lib.is_available, ["workspace", "describe_any", "renamed", "yield"]))


def test_handles_are_distinct_and_convert_to_addresses(lib):
    assert lib.session_open(7) == lib.session(7) != lib.desc_t(7)
    assert int(lib.context_echo(lib.ALL_ONES)) == 2**64 - 1
    with pytest.raises(c.ArgumentError):
        lib.describe_v2(lib.session(7))


def test_constants(lib):
    expected = {
        "ERROR_ON": 2,
        "SHORT_MAX": 65535,
        "ALL_BITS": 4294967295,
        "WRAPPED": 44,
        "OCTAL": 8,
        "OLD_PATCH": 7,
        "LONG_ZERO": 0,
        "TOP_BIT": 9223372036854775808,
        "HALF": 3,
        "NEGATIVE_HALF": -3,
        "EPSILON": struct.unpack("f", struct.pack("f", 1e-5))[0],
        "GREETING": b'a"b\\c',
        "DEFAULT_QUEUE": lib.queue_t(1),
        "BAD_CATEGORY": 2000,
        "LIMIT": 12,
        "ENDLESS": math.inf,
        "CAFE": "café\n".encode(),
    }
    assert {name: getattr(lib, name) for name in expected} == expected
    assert not hasattr(lib, "EMPTY")


def test_macros_compute_as_c_does(lib):
    assert (lib.CATEGORY(3007), lib.CATEGORY(-3007)) == (3000, -3000)
    assert [lib.IS_BIG(size) for size in (102, 101, 2)] == [1, -1, -1]
    assert (lib.HIGH_WORD(5 << 32), lib.BIT(31), lib.LOW_BYTE(1)) == (5, 1 << 31, 254)
    assert lib.BUMP() == 1
    with pytest.raises(OverflowError):
        lib.CATEGORY(1 << 31)


def test_layouts(lib):
    records = (
        lib.tagged_t,
        lib.perf_t,
        lib.node_t,
        lib.packed_t,
        lib.bits_t,
        lib.list_t,
    )
    assert list(map(c.sizeof, records)) == [24, 32, 56, 5, 4, 4]
    assert (lib.tagged_t.real.offset, lib.tagged_t.named.offset) == (8, 16)
    assert (c.alignment(lib.vector_t), c.alignment(lib.bits_t)) == (16, 4)
    assert lib.node is lib.node_t


def test_records_cross_the_boundary(lib):
    scaled = lib.point_scale(lib.point_t(1.5, -2), 2)
    assert (scaled.x, scaled.y) == (3, -4)
    assert lib.frame_sum(lib.frame_t((1, 2, 3), lib.point_t(0, 4))) == 10
    assert lib.number_whole(lib.number_t(whole=-7)) == -7
    assert lib.vector_sum(lib.vector_t((1, 2, 3, 4))) == 10
    assert lib.label_of(lib.mixed_t(flag=True, label=b"x")) == b"x"
    assert lib.label_of(lib.mixed_t()) is None


def test_callbacks(lib):
    seen = []

    def log(severity, user, perf, message):
        seen.append((severity, user, perf[0].memory, perf[0].reserved[2], message))

    assert (lib.set_logger(lib.log_fn(log), 9), lib.set_logger(None, None)) == (1, 0)
    assert seen == [(2, 9, 1 << 40, 9, b"hello")]
    assert lib.apply(lib.apply_operation(lambda a, b: a - b), 5, 3) == 2
    assert lib.operations_run(lib.operations_t(lib.adder()), 5, 3) == 8
    with pytest.raises(c.ArgumentError, match="log_fn"):
        lib.set_logger(log, None)


def test_comment_text_stays_text(lib):
    text = " ".join(lib.scale.__doc__.split())
    hostile = (
        r"""\N \u000a \u002a\u002f {{ 7 * 7 }} {% raw %} <script> @see ``` C:\users\x"""
    )
    assert f"\"\"\" ''' {hostile}" in text
    assert text.startswith("Scales x[i] for all i < n && n > 0.")


def test_what_cannot_be_bound_is_reported(generated, lib):
    for name in ("print_list", "precise", "inlined"):
        assert f"skipped {name}: " in generated[1].stderr
        assert not hasattr(lib, name)
    assert bytes(lib.bits_t(wide=1)) == b"\0\0\1\0"


def test_output_is_clean(generated):
    run(sys.executable, "-m", "black", "--check", "--diff", generated[0])
    run(sys.executable, "-m", "mypy", "--strict", "cases_sys", cwd=generated[0])
