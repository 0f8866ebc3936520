"""Time one call through the raw bindings, beside C and plain ctypes, and the import.

Run it as `python benchmarks/raw_call.py`. It needs cc, cargo and cuDNN's wheel.
"""

import ctypes
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROGRAMS = ROOT / "benchmarks" / "calls"
PACKAGE = ROOT / "generated" / "python"
RUNS = 7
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


def output(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True)


def native_calls(library: Path, folder: Path) -> None:
    os.environ["LD_LIBRARY_PATH"] = os.environ["CUDNN_LIBRARY"] = str(library.parent)
    headers = (library.parents[1] / "include", ROOT / "headers" / "standins")
    flags = [part for each in headers for part in ("-idirafter", str(each))]
    output("cc", "-O2", *flags, PROGRAMS / "call.c", library, "-o", folder / "C")
    (folder / "Cargo.toml").write_text(MANIFEST)
    modes = {"Rust, loaded": "", "Rust, linked": "cudnn-sys/link"}
    for name, features in modes.items():
        build = ("cargo", "build", "--quiet", "--release", "--target-dir", "target")
        output(*build, "--features", features, cwd=folder)
        (folder / "target" / "release" / "call").rename(folder / name)
    names = ("C", *modes)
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
    rounds = [[timer.timeit(5000) / 5000 * 1e9 for timer in timers] for _ in range(300)]
    base, ours = (min(column) for column in zip(*rounds, strict=True))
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


def main() -> None:
    sys.path.insert(0, str(PACKAGE))
    library = Path(import_module("cudnn_sys").load())
    with tempfile.TemporaryDirectory() as folder:
        native_calls(library, Path(folder))
        python_calls(library)
        python_import(Path(folder))


if __name__ == "__main__":
    main()
