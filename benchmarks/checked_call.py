"""Time one call through Python's checked layer, beside the raw one and plain ctypes.

Run it as `python benchmarks/checked_call.py [PACKAGE]`. It needs cuDNN's wheel.
"""

import ctypes
import sys
import timeit
from importlib import import_module

from call_timing import ROOT, best_times

PACKAGE = ROOT / "generated" / "python"


def main() -> None:
    sys.path.insert(0, sys.argv[1] if sys.argv[1:] else str(PACKAGE))
    cudnn, checked = import_module("cudnn_sys"), import_module("cudnn_sys.checked")
    plain = ctypes.CDLL(cudnn.load()).cudnnSetTensor4dDescriptor
    plain.argtypes = [ctypes.c_void_p, *[ctypes.c_int] * 6]
    tensor = checked.TensorDescriptor()
    enums = cudnn.CUDNN_TENSOR_NCHW, cudnn.CUDNN_DATA_FLOAT
    cases = {
        "plain ctypes": (plain, ctypes.c_void_p(int(tensor.raw)), 0, 0),
        "raw": (cudnn.cudnnSetTensor4dDescriptor, tensor.raw, *enums),
        "checked": (checked.set_tensor_4d_descriptor, tensor, *enums),
    }
    timers = [
        timeit.Timer(
            "f(t, a, b, 2, 3, 4, 5)", globals=dict(zip("ftab", case, strict=True))
        )
        for case in cases.values()
    ]
    times = best_times(timers)
    for name, time in zip(cases, times, strict=True):
        print(f"{name:14} {time:7.1f} ns  {time / times[0]:.2f}x")


if __name__ == "__main__":
    main()
