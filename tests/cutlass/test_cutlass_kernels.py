"""A user's kernels file: what it gives, and what is refused."""

import ctypes
import shutil
import sys

import numpy as np
import pytest

from cudnngen.errors import InputError
from cudnngen.parse.cpp.kernels_file import read_kernels
from cudnngen.sources import Source, load
from tests.support import cudnngen, python, run

RELEASE = ("--cutlass", "4.2.0")
KERNELS = """
[include]
functors = ["own/functors.h", "cutlass/epilogue/thread/activation.h"]

[functors]
relu = "cutlass::epilogue::thread::ReLu<cutlass::Array<float, 2>>"
less = "cutlass::less<double>"
root = "own::Root"
plus_f16x8 = "cutlass::plus<cutlass::Array<cutlass::half_t, 8>>"
less_calls = "cutlass::plus<cutlass::complex<float>>"
"""
FUNCTORS = """
#include <cmath>
#include <stdexcept>
#include "../common/limit.h"

namespace own {
struct Root {
  auto operator()(double n) const {
    if (n < kLeast) throw std::domain_error("a negative operand");
    return float(std::sqrt(n));
  }
  float operator()(char, char) const { return 0; }
};
}
"""
GATHERING = (
    "cutlass::gemm::device::Gemm<float, cutlass::layout::RowMajor, float, "
    "cutlass::layout::RowMajor, float, cutlass::layout::ColumnMajor, float, "
    "cutlass::arch::OpClassSimt, cutlass::arch::Sm50, "
    "cutlass::gemm::GemmShape<32, 32, 8>, cutlass::gemm::GemmShape<32, 32, 8>, "
    "cutlass::gemm::GemmShape<1, 1, 1>, "
    "cutlass::epilogue::thread::LinearCombination<float, 1, float, float>, "
    "cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<>, 2, 1, 1, false, "
    "cutlass::arch::OpMultiplyAdd, true>"
)


@pytest.fixture(scope="module")
def own(tmp_path_factory, host_only):
    """Built elsewhere, after the files that it came from are gone."""
    source, project = tmp_path_factory.mktemp("my source"), tmp_path_factory.mktemp(
        "o p"
    )
    files = {
        "kernels.toml": "\ufeff" + KERNELS.replace("\n", "\r\n"),
        "own/functors.h": FUNCTORS,
        "common/limit.h": "constexpr double kLeast = 0;",
    }
    for name, text in files.items():
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(text, "utf-8", newline="")
    options = ("--kernels", source / "kernels.toml", "--name", "own")
    warnings = python.generate(project, *RELEASE, *options).stderr
    assert "cutlass_root: bound without its overload for (char, char)" in warnings
    shutil.rmtree(source)
    library = project / "own_sys" / "libown_shim.so"
    run(sys.executable, project / "shim/build.py", library, "unused", env=host_only)
    return python.import_package(project, "own_sys")


def test_signatures_come_from_the_functors(own):
    doubles, truths = ctypes.c_double * 3, (ctypes.c_bool * 3)()
    assert own.cutlass_less_host(doubles(1, 5, 3), doubles(2, 4, 3), truths, 3) == 0
    assert list(truths) == [True, False, False]
    values = np.array([-1, 2, 3, -4], np.float32)
    pairs = (own.cutlass_Array_float_2 * 2).from_buffer(values)
    assert own.cutlass_relu_host(pairs, pairs, 2) == 0
    assert list(values) == [0, 2, 3, 0]
    assert own.cutlass_relu_scalar_array_host(2.5, pairs, pairs, 2) == 0
    assert list(values) == [2.5, 2.5, 3, 2.5]


def test_host_functors_take_numpy_arrays_and_addresses(own):
    halves, out = np.arange(16, dtype=np.float16), np.zeros((2, 8), np.float16)
    assert own.cutlass_plus_f16x8_host(halves, halves.ctypes.data, out, 2) == 0
    assert list(out.flat) == list(range(0, 32, 2))
    pairs = np.array([1 + 2j], np.complex64)
    address = ctypes.c_void_p(pairs.ctypes.data)
    assert own.cutlass_less_calls_host(pairs, address, pairs, 1) == 0
    assert list(pairs) == [2 + 4j]
    truths = np.zeros(2, bool)
    assert own.cutlass_less_host(np.array([1.0, 3]), np.full(2, 2.0), truths, 2) == 0
    assert list(truths) == [True, False]


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (np.zeros(8), "an array of <f8 holds no cutlass_Array_half_t_8"),
        (np.zeros(8, np.uint16), "an array of <u2"),
        (np.zeros(16, np.float16)[::2], "not C-contiguous"),
        (np.frombuffer(bytes(16), np.float16), "read-only"),
        ((ctypes.c_float * 4)(), "expected LP_cutlass_Array_half_t_8"),
    ],
)
def test_an_array_that_does_not_suit_is_refused(own, out, message):
    halves = np.frombuffer(bytes(16), np.float16)
    with pytest.raises(ctypes.ArgumentError, match=f"argument 3: .*{message}"):
        own.cutlass_plus_f16x8_host(halves, halves, out, 1)


def test_no_exception_crosses_the_shim(own):
    out = (ctypes.c_float * 2)()
    status = own.cutlass_root_host((ctypes.c_double * 2)(9, -1), out, 2)
    assert (status.name, out[0]) == ("cutlass_Status_kErrorInternal", 3)
    assert own.cutlass_last_error() == b"cutlass_root_host: a negative operand"


@pytest.mark.parametrize(
    ("table", "type_", "error"),
    [
        ("functors", "cutlass::pluss<float>", "no template named 'pluss'"),
        (
            "functors",
            "cutlass::xor_add<float>",
            "invalid operands to binary expression",
        ),
        ("functors", "cutlass::half_t", "no member named 'operator()'"),
        ("gemms", "cutlass::plus<float>", "it is no device::Gemm"),
        pytest.param("gemms", GATHERING, "GatherA is not supported", id="gather"),
    ],
)
def test_a_wrong_instantiation_names_the_entry(table, type_, error, tmp_path):
    kernels = tmp_path / "kernels.toml"
    kernels.write_text(f'[{table}]\nfaulty = "{type_}"\n')
    with pytest.raises(InputError) as caught:
        load(Source(cutlass="4.2.0", kernels=kernels))
    assert caught.value.message.startswith(f"{kernels}: [{table}] faulty: ")
    assert error in caught.value.message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[functor]", "unknown key 'functor'"),
        ("format = 2", "reads format 1, not 2"),
        ('[functors]\n"a-b" = "F"', "'a-b' cannot be part of a function's name"),
        ("[functors]\na = 3", "'a' must be a string"),
        ('[functors]\na = " "', "a: it is empty"),
        ('[gemms]\na = "int; int b"', "a: it holds ';'"),
        ('[functors]\na = "F"\n[gemms]\na = "G"', "a functor has this name too"),
        ('[include]\ngemms = ["a>b"]', "cannot include 'a>b'"),
        ('[functors]\na = "F', "kernels.toml: "),
    ],
)
def test_a_bad_file_is_refused_before_clang_sees_it(text, message, tmp_path):
    (tmp_path / "kernels.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_kernels(tmp_path / "kernels.toml")


def test_a_string_where_a_list_belongs_is_a_warning(tmp_path, capsys):
    (tmp_path / "kernels.toml").write_text('[include]\ngemms = "a.h"\nfunctors = []')
    assert read_kernels(tmp_path / "kernels.toml").gemm_headers == ("a.h",)
    (warning,) = capsys.readouterr().err.splitlines()
    assert warning.endswith(
        "[include]: 'gemms' should be a list; it is read as ['a.h']"
    )


def test_a_snapshot_with_kernels_is_for_diff_alone(tmp_path):
    cudnngen("ir", *RELEASE, "--no-docs", "-o", "api.json", cwd=tmp_path)
    refused = cudnngen("rust", "--snapshot", "api.json", cwd=tmp_path, status=2)
    assert "api.json lacks the C++ shim" in refused.stderr
    report = cudnngen("diff", "api.json", "cutlass:4.2.0", cwd=tmp_path).stdout
    assert "no changes" in report.lower()
