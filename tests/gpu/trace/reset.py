"""A program that destroys its contexts, the second while its times are awaited."""

import ctypes
import time

import cudnn_sys as cudnn
from harness import succeed

driver = ctypes.CDLL("libcuda.so.1")
SHAPE, BYTES = (64, 64, 128, 128), 2**28

succeed(driver.cuInit(0))
for is_tidy in (True, False, True):
    context, memory = ctypes.c_void_p(), ctypes.c_void_p()
    handle, tensor = cudnn.cudnnHandle_t(), cudnn.cudnnTensorDescriptor_t()
    succeed(driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0))
    succeed(driver.cuCtxSetCurrent(context))
    succeed(driver.cuMemAlloc_v2(ctypes.byref(memory), ctypes.c_size_t(BYTES)))
    succeed(cudnn.cudnnCreate(handle))
    succeed(cudnn.cudnnCreateTensorDescriptor(tensor))
    layout = cudnn.CUDNN_TENSOR_NCHW, cudnn.CUDNN_DATA_FLOAT, *SHAPE
    succeed(cudnn.cudnnSetTensor4dDescriptor(tensor, *layout))
    for _ in range(10):
        one = ctypes.byref(ctypes.c_float(1))
        succeed(cudnn.cudnnScaleTensor(handle, tensor, memory, one))
    if is_tidy:
        succeed(driver.cuCtxSynchronize())
        succeed(cudnn.cudnnDestroy(handle))
    succeed(driver.cuDevicePrimaryCtxReset_v2(0))
    time.sleep(0.05)
