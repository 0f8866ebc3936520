"""Time CUTLASS through the bindings, beside C++, cuBLAS and a copy, on a Hopper GPU.

    python benchmarks/cutlass/build.py DIR      # anywhere; needs cargo, mvn and nvcc
    python DIR/measure.py                       # needs NumPy, java, cuBLAS and a GPU

Rivals take turns in a shuffled order, since a GPU's clock moves with its temperature.
Each ratio is the median over the rounds of the ratio within a round.
"""

import ctypes
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
SIZE = 4096
BYTES = 2 * SIZE * SIZE
STREAMED_BYTES = 1 << 30  # Far more than any cache holds.
ROUNDS, CALLS = 61, 100
HALF, COMPUTE_32F = 2, 68  # In cuBLAS.

Timer = Callable[[int], float]
cutlass: Any = import_module("cutlass_sys")


def check(status: int) -> None:
    if status:
        sys.exit(f"error {status}: {cutlass.cutlass_last_error().decode()}")


def allocate(size: int) -> int:
    memory = ctypes.c_void_p()
    check(cutlass.cutlass_device_allocate(memory, size))
    return memory.value or 0


def download(address: int) -> Any:
    values = np.empty(SIZE * SIZE, np.float16)
    check(cutlass.cutlass_device_copy(values.ctypes.data, address, BYTES))
    return values


def timer(call: Callable[[], int]) -> Timer:
    def seconds(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            check(call())
        check(cutlass.cutlass_stream_synchronize(None))
        return time.perf_counter() - start

    return seconds


def remote(process: "subprocess.Popen[str]") -> Timer:
    def seconds(count: int) -> float:
        assert process.stdin and process.stdout
        print(count, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    return seconds


def through_python(name: str, a: int, b: int, d: int) -> Timer:
    size = cutlass.cutlass_gemm_GemmCoord(SIZE, SIZE, SIZE)
    configuration = cutlass.cutlass_library_GemmConfiguration(size, *[SIZE] * 4)
    scalars = ctypes.c_float(1), ctypes.c_float(0)
    operands = cutlass.cutlass_library_GemmArguments(
        a, b, None, d, *map(ctypes.addressof, scalars)
    )
    operands.scalars = scalars  # It must keep them alive.
    run = getattr(cutlass, f"cutlass_{name}_run")
    return timer(lambda: run(configuration, operands, None, 0, None))


def through_cublas(a: int, b: int, d: int) -> Timer:
    """It is column-major, so it is given the transposed product."""
    wheels = (Path(each, "nvidia/cu13/lib/libcublas.so.13") for each in sys.path)
    cublas = ctypes.CDLL(str(next(filter(Path.exists, wheels), "libcublas.so.13")))
    handle, pointer = ctypes.c_void_p(), ctypes.c_void_p
    check(cublas.cublasCreate_v2(ctypes.byref(handle)))
    alpha, beta = ctypes.pointer(ctypes.c_float(1)), ctypes.pointer(ctypes.c_float(0))
    inputs = (pointer(b), HALF, SIZE, pointer(a), HALF, SIZE)
    output = (pointer(d), HALF, SIZE)
    given = (handle, 0, 0, SIZE, SIZE, SIZE, alpha, *inputs, beta, *output)
    return timer(lambda: cublas.cublasGemmEx(*given, COMPUTE_32F, -1))


def race(timers: Mapping[str, Timer], calls: int = CALLS) -> dict[str, list[float]]:
    """The seconds of one call, in each round."""
    times: dict[str, list[float]] = {name: [] for name in timers}
    for seconds in timers.values():
        seconds(calls)
    for _ in range(ROUNDS):
        for name in random.sample(list(timers), len(timers)):
            times[name].append(timers[name](calls) / calls)
    return times


def ratio(above: list[float], below: list[float]) -> float:
    return statistics.median(x / y for x, y in zip(above, below, strict=True))


def gemms(scratch: Path) -> None:
    inputs = np.random.default_rng().uniform(-1, 1, 2 * SIZE * SIZE).astype(np.float16)
    inputs.tofile(scratch / "inputs")
    a, ours, theirs = allocate(2 * BYTES), allocate(BYTES), allocate(BYTES)
    check(cutlass.cutlass_device_copy(a, inputs.ctypes.data, 2 * BYTES))
    commands = {
        "C++": [f"{HERE}/timer-cpp"],
        "Rust": [f"{HERE}/timer-rust"],
        "Java": ["java", "-cp", f"{HERE}/java:{HERE}/java/*", "Timer"],
    }
    processes = {
        name: subprocess.Popen(
            [*command, scratch / "inputs", scratch / name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"CUTLASS_LIBRARY": f"{HERE}/cutlass_sys"},
        )
        for name, command in commands.items()
    }
    timers = {name: remote(process) for name, process in processes.items()}
    timers["Python"] = through_python("gemm_f16_sm90", a, a + BYTES, ours)
    timers["cuBLAS"] = through_cublas(a, a + BYTES, theirs)
    times = race(timers)
    np.testing.assert_allclose(download(ours), download(theirs), rtol=2e-3, atol=2e-3)
    for name, process in processes.items():
        process.communicate()
        assert (scratch / name).read_bytes() == download(ours).tobytes(), name
    for name, found in times.items():
        median = statistics.median(found)
        rate = 2 * SIZE**3 / median / 1e12
        print(
            f"{name:7} {median * 1e6:6.1f} us {rate:4.0f} TFLOP/s"
            f"  {ratio(found, times['C++']):.3f}x the time of C++"
        )
    speed = ratio(times["cuBLAS"], times["Python"])
    print(f"gemm_f16_sm90 from Python: {speed:.3f}x the speed of cuBLAS")


def functor() -> None:
    a, b, out = (allocate(STREAMED_BYTES) for _ in range(3))
    noise = np.random.default_rng().random(STREAMED_BYTES // 2, np.float32)
    values = noise.astype(np.float16)
    for memory in (a, b):
        check(cutlass.cutlass_device_copy(memory, values.ctypes.data, STREAMED_BYTES))
    copy = ctypes.CDLL("libcuda.so.1").cuMemcpyDtoDAsync_v2
    copy.argtypes = [ctypes.c_void_p] * 4
    plus = cutlass.cutlass_plus_f16x8_device
    timers = {
        "copy": timer(lambda: copy(out, a, STREAMED_BYTES, None)),
        "plus": timer(lambda: plus(a, b, out, STREAMED_BYTES // 16, None)),
    }
    times = race(timers, calls=10)
    for name, arrays in (("copy", 2), ("plus", 3)):
        rate = arrays * STREAMED_BYTES / statistics.median(times[name]) / 1e9
        print(f"{name:7} {rate:6.0f} GB/s, read and written")
    bandwidth = 3 / 2 * ratio(times["copy"], times["plus"])
    print(f"plus_f16x8 from Python: {bandwidth:.3f}x the bandwidth of a copy")


if __name__ == "__main__":
    subprocess.run(["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv"])
    with tempfile.TemporaryDirectory() as folder:
        gemms(Path(folder))
    functor()
