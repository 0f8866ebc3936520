"""The package for NVIDIA's real headers, against NVIDIA's real library."""

import ctypes
import sys
from pathlib import Path

import pytest

from cudnngen.sources import Source, load
from tests.support import (
    PINNED,
    ROOT,
    build_library,
    cudnn_header,
    cudnn_library_folder,
    cudnngen,
    run,
)
from tests.support.python import generate, import_package, run_program

SAMPLE = Path(__file__).with_name("sample.py")
SAMPLE_OUTPUT = [
    "version 91900 91900",
    "bytes 480",
    "shape 2 8 16 16",
    "backend 1 CUDNN_DATA_HALF",
    "error CUDNN_STATUS_BAD_PARAM",
    "category 2000",
    "logged 42 cudnnStatus_t 91900",
]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python-cudnn")
    generate(folder, "--header", "cudnn.h")
    return folder


def test_the_installed_package_calls_the_real_library(package, tmp_path):
    run(sys.executable, "-m", "pip", "install", "--target", tmp_path, package)
    assert (tmp_path / "cudnn_sys" / "py.typed").exists()
    assert (tmp_path / "cudnn_sys-9.19.0.dist-info").exists()
    printed = run(sys.executable, SAMPLE, env={"PYTHONPATH": tmp_path}).stdout
    assert printed.splitlines() == SAMPLE_OUTPUT


def test_mypy_accepts_the_sample_and_catches_misuse(package, tmp_path):
    (tmp_path / "misuse.py").write_text(
        "import cudnn_sys as cudnn\n"
        "cudnn.cudnnDestroy(cudnn.cudnnTensorDescriptor_t())\n"
        "cudnn.cudnnGetErrorString(cudnn.CUDNN_DATA_FLOAT)\n"
        "cudnn.cudnnDestroyFilterDescriptor(None)\n"
    )
    mypy = (sys.executable, "-m", "mypy", "--strict")
    options = {"cwd": tmp_path, "env": {"MYPYPATH": package}}
    run(*mypy, SAMPLE, **options)
    found = run(
        *mypy, "--enable-error-code=deprecated", "misuse.py", status=1, **options
    )
    lines = [line for line in found.stdout.splitlines() if line.startswith("misuse")]
    assert [line.split()[-1] for line in lines] == ["[arg-type]"] * 2 + ["[deprecated]"]


def test_output_is_in_blacks_layout(package):
    run(sys.executable, "-m", "black", "--check", "--diff", "--fast", package)


def test_every_name_of_every_release_is_there(release, tmp_path):
    generate(tmp_path, "--cudnn", release, "--strict")
    cudnn = import_package(tmp_path, "cudnn_sys")
    api = load(Source(cudnn=release)).api
    assert api.names <= set(dir(cudnn))
    assert all(getattr(cudnn, each.name) == each.value for each in api.enumerators)
    marked = [
        f for f in api.functions if hasattr(getattr(cudnn, f.name), "__deprecated__")
    ]
    assert marked == [each for each in api.functions if each.deprecated is not None]


def test_doxygen_becomes_sections_of_the_docstring(tmp_path):
    generate(tmp_path, "--cudnn", "9.29.0.40")
    cudnn = import_package(tmp_path, "cudnn_sys")
    lines = [
        line.strip() for line in cudnn.cudnnSetTensor4dDescriptor.__doc__.splitlines()
    ]
    assert {"Args:", "Returns:", "See Also:", "Since: cuDNN 9.0"} <= set(lines)
    assert any(line.startswith("tensorDesc: [in,out] ") for line in lines)
    assert "Deprecated:" in cudnn.cudnnConvolutionForward.__doc__
    assert "@" not in cudnn.cudnnConvolutionForward.__doc__


def test_device_memory_takes_an_address_not_a_host_array(package):
    cudnn = import_package(package, "cudnn_sys")
    _, types = cudnn._library.signatures["cudnnRNNForward"]
    assert types[4] is ctypes.c_void_p
    assert cudnn.cudnnRNNForward.__annotations__["devSeqLengths"] == "int | None"


def test_a_descriptor_passes_to_a_users_own_library(package, tmp_path):
    header = tmp_path / "mine.h"
    header.write_text(
        "cudnnStatus_t bytes_of(cudnnTensorDescriptor_t t, size_t *out);\n"
    )
    (tmp_path / "mine.c").write_text(
        '#include <cudnn.h>\n#include "mine.h"\n'
        "cudnnStatus_t bytes_of(cudnnTensorDescriptor_t t, size_t *out) {"
        " return cudnnGetTensorSizeInBytes(t, out); }\n"
    )
    flags = [f"-I{cudnn_header(PINNED).parent}", f"-I{ROOT}/headers/standins"]
    flags += [cudnn_library_folder() / "libcudnn.so.9"]
    library = build_library(tmp_path, "mine", tmp_path / "mine.c", flags=flags)
    arguments = ("--header", header, "--include", "cudnn.h", "--uses", package)
    cudnngen("python", *arguments, "-o", tmp_path / "out")
    program = """
        import ctypes, cudnn_sys as cudnn, mine_sys as mine
        assert mine.cudnnTensorDescriptor_t is cudnn.cudnnTensorDescriptor_t
        mine.load()  # Linked to the wheel's cuDNN, which the system cannot find.
        tensor, size = cudnn.cudnnTensorDescriptor_t(), ctypes.c_size_t()
        cudnn.cudnnCreateTensorDescriptor(tensor)
        cudnn.cudnnSetTensor4dDescriptor(tensor, 0, 0, 2, 3, 4, 5)
        assert mine.bytes_of(tensor, size) is cudnn.CUDNN_STATUS_SUCCESS
        print(size.value, hasattr(mine, "cudnnCreate"))
    """
    env = {"MINE_LIBRARY": library}
    assert (
        run_program(program, package, tmp_path / "out", env=env).stdout == "480 False\n"
    )
