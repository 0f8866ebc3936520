"""Time one call through the raw bindings, beside C and plain ctypes, and the import.

Run it as `python benchmarks/raw_call.py`. It needs cc, cargo and cuDNN's wheel.
"""

import ctypes
import os
import shutil
import statistics
import sys
import tempfile
import timeit
from importlib import import_module
from pathlib import Path

from call_timing import PROGRAMS, ROOT, best_times, build_and_measure, output

PACKAGE = ROOT / "generated" / "python"
RUNS = 7
MODES = {"Rust, loaded": "", "Rust, linked": "cudnn-sys/link"}
MANIFEST = f"""
[package]
name = "call"
edition = "2021"
[[bin]]
name = "call"
path = '{PROGRAMS / "call.rs"}'
[dependencies]
cudnn-sys = {{ path = '{ROOT / "generated" / "rust"}' }}
"""


def find_library() -> Path:
    """cuDNN's file, which this makes the programs use too."""
    sys.path.insert(0, str(PACKAGE))
    library = Path(import_module("cudnn_sys").load())
    os.environ["LD_LIBRARY_PATH"] = os.environ["CUDNN_LIBRARY"] = str(library.parent)
    return library


def build(folder: Path) -> None:
    library = find_library()
    headers = (library.parents[1] / "include", ROOT / "headers" / "standins")
    flags = [part for each in headers for part in ("-idirafter", str(each))]
    output("cc", "-O2", *flags, PROGRAMS / "call.c", library, "-o", folder / "C")
    cargo = ("cargo", "build", "--quiet", "--release", "--target-dir", "target")
    with tempfile.TemporaryDirectory() as project:
        Path(project, "Cargo.toml").write_text(MANIFEST)
        for name, features in MODES.items():
            output(*cargo, "--features", features, cwd=Path(project))
            shutil.copy(Path(project, "target", "release", "call"), folder / name)


def native_calls(folder: Path) -> None:
    names = ("C", *MODES)
    rounds = [[float(output(folder / name)) for name in names] for _ in range(RUNS)]
    times = [min(column) for column in zip(*rounds, strict=True)]
    for name, time in zip(names, times, strict=True):
        more, ratio = time - times[0], time / times[0]
        print(f"{name:14} {time:7.1f} ns  {more:+.1f} ns  {ratio:.2f}x")


def python_calls(library: Path) -> None:
    cudnn = import_module("cudnn_sys")
    plain = ctypes.CDLL(str(library)).cudnnSetTensor4dDescriptor
    plain.argtypes = [ctypes.c_void_p, *[ctypes.c_int] * 6]
    tensor = cudnn.cudnnTensorDescriptor_t()
    cudnn.cudnnCreateTensorDescriptor(tensor)
    enums = cudnn.CUDNN_TENSOR_NCHW, cudnn.CUDNN_DATA_FLOAT
    cases = [
        (plain, ctypes.c_void_p(tensor.value), 0, 0),
        (cudnn.cudnnSetTensor4dDescriptor, tensor, *enums),
    ]
    timers = [
        timeit.Timer(
            "f(t, a, b, 2, 3, 4, 5)", globals=dict(zip("ftab", case, strict=True))
        )
        for case in cases
    ]
    base, ours = best_times(timers)
    print(f"{'plain ctypes':14} {base:7.1f} ns")
    print(f"{'cudnn_sys':14} {ours:7.1f} ns  {ours / base:.2f}x")


def python_import(folder: Path) -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    python = (sys.executable, "-S", "-X", f"pycache_prefix={folder}", "-c")
    timed = "import os; from time import time; t = time(); import {}; print(time() - t)"
    base, ours = (
        statistics.median(
            float(output(*python, timed.format(name), cwd=PACKAGE)) for _ in range(31)
        )
        for name in ("ctypes", "cudnn_sys")
    )
    print(f"import cudnn_sys {ours * 1000:.1f} ms, {ours / base:.1f}x import ctypes")


def measure(folder: Path) -> None:
    library = find_library()
    native_calls(folder)
    python_calls(library)
    python_import(folder / "bytecode")


if __name__ == "__main__":
    build_and_measure(__doc__, build, measure)
