import ctypes
import importlib
import sys
from typing import Any

cudnn: Any = importlib.import_module(sys.argv[1])
device: Any = importlib.import_module("device_sys")


def check(function: Any, *arguments: object) -> None:
    try:
        status = function(*arguments)
    except OSError as error:
        sys.exit(str(error))
    if status:
        sys.exit(f"{function.__name__} returned {status!r}")


def upload(count: int) -> ctypes.c_void_p:
    """1, 2, 3 and so on."""
    host, memory = (ctypes.c_float * count)(*range(1, count + 1)), ctypes.c_void_p()
    check(device.cuMemAlloc_v2, memory, 4 * count)
    check(device.cuMemcpyHtoD_v2, memory, host, 4 * count)
    return memory


def square(side: int) -> Any:
    tensor = cudnn.cudnnTensorDescriptor_t()
    check(cudnn.cudnnCreateTensorDescriptor, tensor)
    check(cudnn.cudnnSetTensor4dDescriptor, tensor, NCHW, FLOAT, 1, 1, side, side)
    return tensor


NCHW, FLOAT = cudnn.CUDNN_TENSOR_NCHW, cudnn.CUDNN_DATA_FLOAT
context, handle = device.device_context_t(), cudnn.cudnnHandle_t()
check(device.cuInit, 0)
check(device.cuDevicePrimaryCtxRetain, context, 0)
check(device.cuCtxSetCurrent, context)
check(cudnn.cudnnCreate, handle)

kernel, how = cudnn.cudnnFilterDescriptor_t(), cudnn.cudnnConvolutionDescriptor_t()
check(cudnn.cudnnCreateFilterDescriptor, kernel)
check(cudnn.cudnnSetFilter4dDescriptor, kernel, FLOAT, NCHW, 1, 1, 2, 2)
check(cudnn.cudnnCreateConvolutionDescriptor, how)
mode = cudnn.CUDNN_CROSS_CORRELATION
check(cudnn.cudnnSetConvolution2dDescriptor, how, 0, 0, 1, 1, 1, 1, mode, FLOAT)

one, zero, output = (ctypes.c_float * 1)(1), (ctypes.c_float * 1)(0), upload(9)
algorithm = cudnn.CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM
check(
    cudnn.cudnnConvolutionForward,
    *(handle, one, square(4), upload(16), kernel, upload(4), how, algorithm),
    *(None, 0, zero, square(3), output),
)
result = (ctypes.c_float * 9)()
check(device.cuMemcpyDtoH_v2, result, output, 4 * 9)
print(*(f"{each:g}" for each in result))
