"""Time calls of the CUDA runtime's checked layer, beside C, ctypes and cuda-bindings.

Run it as `python benchmarks/runtime_call.py`. Building needs cc, cargo and the
runtime's wheel. Timing needs a GPU, and `pip install cuda-bindings`.
"""

import ctypes
import os
import shutil
import sys
from ctypes import c_int, c_size_t, c_void_p
from importlib import import_module
from importlib.metadata import distribution, version
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import Timer
from typing import Any

from call_timing import PROGRAMS, best_times, build_and_measure, output

MANIFEST = f"""
package = {{ name = "runtime", edition = "2021" }}
bin = [{{ name = "runtime", path = '{PROGRAMS / "runtime.rs"}' }}]
dependencies.cudart-checked.path = "cudart/checked"
"""
# Each call with plain ctypes, with the checked layer and with cuda-bindings, whose
# runtime has no launch, so that it uses the driver's.
STATEMENTS = {
    "get_device": (
        "cudaGetDevice(byref(device)); device.value",
        "get_device()",
        "cudaGetDevice()",
    ),
    "stream_query": (
        "cudaStreamQuery(stream)",
        "stream_query(stream)",
        "cudaStreamQuery(stream)",
    ),
    "event_record": (
        "cudaEventRecord(event, stream)",
        "event_record(event, stream)",
        "cudaEventRecord(event, stream)",
    ),
    "memset_async": (
        "cudaMemsetAsync(buffer, 0, 256, stream)",
        "memset_async(buffer, 0, 256, stream)",
        "cudaMemsetAsync(buffer, 0, 256, stream)",
    ),
    "launch_kernel": (
        "cudaLaunchKernel(kernel, one, one,"
        " Pair(addressof(buffer), addressof(number)), 0, stream)",
        "launch_kernel(kernel, one, one, [buffer, number], 0, stream)",
        "cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, queue, ((buffer, 1), types), 0)",
    ),
}

Names = dict[str, Any]


def build(folder: Path) -> None:
    wheel = distribution("nvidia-cuda-runtime")
    root = Path(str(wheel.locate_file("nvidia/cu13")))
    cudnngen = (sys.executable, "-m", "cudnngen")
    source = (f"--release=cudart:{wheel.version}", "--no-docs")
    output(*cudnngen, "python", *source, "-o", folder / "python")
    with TemporaryDirectory() as scratch:
        project = Path(scratch)
        output(*cudnngen, "rust", *source, "-o", project / "cudart")
        (project / "Cargo.toml").write_text(MANIFEST)
        in_c = project / "runtime.o"
        flags = ("-O2", "-fPIC", "-c", f"-I{root}/include")
        output("cc", *flags, PROGRAMS / "runtime.c", "-o", in_c)
        linked = (f"-Clink-arg={each}" for each in (in_c, root / "lib/libcudart.so.13"))
        cargo = ("cargo", "rustc", "--quiet", "--release", "--target-dir=target")
        output(*cargo, "--", *linked, cwd=project)
        shutil.copy(project / "target" / "release" / "runtime", folder)


def checked_names(cudart: Any) -> Names:
    checked = import_module("cudart_sys.checked")
    library = checked.Library((PROGRAMS / "idle.ptx").read_bytes())
    return {name: getattr(checked, name) for name in STATEMENTS} | {
        "stream": checked.Stream(),
        "event": checked.Event(),
        "buffer": checked.DeviceBuffer(256),
        "kernel": checked.library_get_kernel(library, "idle"),
        "one": cudart.dim3(1, 1, 1),
        "number": c_int(1),
    }


def plain_names(cudart: Any, addresses: dict[str, int]) -> Names:
    library, dim3 = ctypes.CDLL(cudart.load()), cudart.dim3
    signatures = {
        "cudaGetDevice": [c_void_p],
        "cudaStreamQuery": [c_void_p],
        "cudaEventRecord": [c_void_p, c_void_p],
        "cudaMemsetAsync": [c_void_p, c_int, c_size_t, c_void_p],
        "cudaLaunchKernel": [c_void_p, dim3, dim3, c_void_p, c_size_t, c_void_p],
    }
    names: Names = {name: library[name] for name in signatures}
    for name, types in signatures.items():
        names[name].argtypes = types
    names |= {name: c_void_p(address) for name, address in addresses.items()}
    names |= {"device": c_int(), "number": c_int(1), "one": dim3(1, 1, 1)}
    return vars(ctypes) | names | {"Pair": c_void_p * 2}


def nvidia_names(addresses: dict[str, int]) -> Names:
    runtime = import_module("cuda.bindings.runtime")
    driver = import_module("cuda.bindings.driver")
    return vars(runtime) | {
        "cuLaunchKernel": driver.cuLaunchKernel,
        "stream": runtime.cudaStream_t(addresses["stream"]),
        "queue": driver.CUstream(addresses["stream"]),
        "event": runtime.cudaEvent_t(addresses["event"]),
        "kernel": driver.CUfunction(addresses["kernel"]),
        "buffer": addresses["buffer"],
        "types": (c_void_p, c_int),
    }


def measure(folder: Path) -> None:
    sys.path.insert(0, str(folder / "python"))
    cudart = import_module("cudart_sys")
    known = os.environ.get("LD_LIBRARY_PATH", "")
    os.environ["LD_LIBRARY_PATH"] = f"{Path(cudart.load()).parent}:{known}"
    print(output(folder / "runtime"))

    ours = checked_names(cudart)
    addresses = {n: int(ours[n].raw) for n in ("stream", "event", "buffer", "kernel")}
    scopes = plain_names(cudart, addresses), ours, nvidia_names(addresses)
    wait = import_module("cudart_sys.checked").device_synchronize
    print(f"Python {sys.version.split()[0]}, cuda-bindings {version('cuda-bindings')}")
    for name, statements in STATEMENTS.items():
        cases = list(zip(statements, scopes, strict=True))
        for statement, scope in cases:
            require_success(statement, scope, is_checked=scope is ours)
        timers = (Timer(text, setup=wait, globals=scope) for text, scope in cases)
        plain, checked, nvidia = best_times(timers, calls=100, rounds=1000)
        print(
            f"{name:14} ctypes {plain:6.0f} ns"
            f"  checked {checked:6.0f} ns {checked / plain:.2f}x"
            f"  cuda-bindings {nvidia:6.0f} ns {nvidia / plain:.2f}x"
        )


def require_success(statement: str, scope: Names, is_checked: bool) -> None:
    """A call that fails would be quick. Only the checked layer raises an error."""
    result = eval(statement.partition(";")[0], scope)
    if not is_checked and (result[0] if isinstance(result, tuple) else result):
        sys.exit(f"{statement} gave {result}")


if __name__ == "__main__":
    build_and_measure(__doc__, build, measure)
