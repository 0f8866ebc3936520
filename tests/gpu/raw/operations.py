"""Reads x, w and dy from a folder, and writes there what cuDNN makes of them."""

import ctypes as c
import sys
from pathlib import Path

import cudnn_sys as cudnn
from harness import allocate, download, upload
from harness import succeed as ok

FLOAT, NCHW = cudnn.CUDNN_DATA_FLOAT, cudnn.CUDNN_TENSOR_NCHW
ONE, ZERO = c.byref(c.c_float(1)), c.byref(c.c_float(0))
SPACE = 1 << 24
folder = Path(sys.argv[1])


def created(kind, create):
    handle = kind()
    ok(create(handle))
    return handle


def tensor(*shape):
    made = created(cudnn.cudnnTensorDescriptor_t, cudnn.cudnnCreateTensorDescriptor)
    ok(cudnn.cudnnSetTensor4dDescriptor(made, NCHW, FLOAT, *shape))
    return made


def save(name, count, status):
    ok(status)
    (folder / name).write_bytes(download(out, 4 * count))


x, w, dy = (upload((folder / name).read_bytes()) for name in ("x", "w", "dy"))
out, space = allocate(SPACE), allocate(SPACE)
handle = created(cudnn.cudnnHandle_t, cudnn.cudnnCreate)
x_desc, y_desc, pooled = tensor(2, 3, 9, 11), tensor(2, 4, 5, 10), tensor(2, 3, 3, 5)
w_desc = created(cudnn.cudnnFilterDescriptor_t, cudnn.cudnnCreateFilterDescriptor)
ok(cudnn.cudnnSetFilter4dDescriptor(w_desc, FLOAT, NCHW, 4, 3, 3, 2))
conv = created(
    cudnn.cudnnConvolutionDescriptor_t, cudnn.cudnnCreateConvolutionDescriptor
)
mode = cudnn.CUDNN_CROSS_CORRELATION
ok(cudnn.cudnnSetConvolution2dDescriptor(conv, 1, 0, 2, 1, 1, 1, mode, FLOAT))
ok(cudnn.cudnnSetConvolutionMathType(conv, cudnn.CUDNN_FMA_MATH))

found, count = (cudnn.cudnnConvolutionFwdAlgoPerf_t * 8)(), c.c_int()
operands = (x_desc, w_desc, conv, y_desc)
ok(cudnn.cudnnFindConvolutionForwardAlgorithm(handle, *operands, 8, count, found))
for each in found[: count.value]:
    needed = c.c_size_t()
    cudnn.cudnnGetConvolutionForwardWorkspaceSize(handle, *operands, each.algo, needed)
    print(each.algo, each.status, each.time, each.memory, needed.value)

rest = (space, SPACE, ZERO)
inputs = (handle, ONE, x_desc, x, w_desc, w, conv, found[0].algo)
save("forward", 400, cudnn.cudnnConvolutionForward(*inputs, *rest, y_desc, out))
algorithm = cudnn.CUDNN_CONVOLUTION_BWD_DATA_ALGO_1
inputs = (handle, ONE, w_desc, w, y_desc, dy, conv, algorithm, *rest)
save("backward_data", 594, cudnn.cudnnConvolutionBackwardData(*inputs, x_desc, out))
algorithm = cudnn.CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1
inputs = (handle, ONE, x_desc, x, y_desc, dy, conv, algorithm, *rest)
save("backward_filter", 72, cudnn.cudnnConvolutionBackwardFilter(*inputs, w_desc, out))

of_x, nan = (ONE, x_desc, x, ZERO), cudnn.CUDNN_PROPAGATE_NAN
pool = created(cudnn.cudnnPoolingDescriptor_t, cudnn.cudnnCreatePoolingDescriptor)
ok(
    cudnn.cudnnSetPooling2dDescriptor(
        pool, cudnn.CUDNN_POOLING_MAX, nan, 3, 2, 0, 0, 3, 2
    )
)
save("pooling", 90, cudnn.cudnnPoolingForward(handle, pool, *of_x, pooled, out))
tanh = created(cudnn.cudnnActivationDescriptor_t, cudnn.cudnnCreateActivationDescriptor)
ok(cudnn.cudnnSetActivationDescriptor(tanh, cudnn.CUDNN_ACTIVATION_TANH, nan, 0))
save("activation", 594, cudnn.cudnnActivationForward(handle, tanh, *of_x, x_desc, out))
kind = (cudnn.CUDNN_SOFTMAX_ACCURATE, cudnn.CUDNN_SOFTMAX_MODE_CHANNEL)
save("softmax", 594, cudnn.cudnnSoftmaxForward(handle, *kind, *of_x, x_desc, out))
ok(cudnn.cudnnDestroy(handle))
