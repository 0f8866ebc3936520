"""A fully typed program that uses the real library, and needs no GPU."""

import ctypes as c

import cudnn_sys as cudnn


def ok(status: cudnn.cudnnStatus_t) -> None:
    assert status is cudnn.CUDNN_STATUS_SUCCESS, status.name


def tensor(*shape: int) -> cudnn.cudnnTensorDescriptor_t:
    described = cudnn.cudnnTensorDescriptor_t()
    ok(cudnn.cudnnCreateTensorDescriptor(c.byref(described)))
    layout, kind = cudnn.CUDNN_TENSOR_NCHW, cudnn.cudnnDataType_t.CUDNN_DATA_FLOAT
    ok(cudnn.cudnnSetTensor4dDescriptor(described, layout, kind, *shape))
    return described


def descriptors() -> None:
    size = c.c_size_t()
    ok(cudnn.cudnnGetTensorSizeInBytes(tensor(2, 3, 4, 5), size))
    print("bytes", size.value)


def output_dimensions() -> None:
    weights = cudnn.cudnnFilterDescriptor_t()
    convolution = cudnn.cudnnConvolutionDescriptor_t()
    kind, mode = cudnn.CUDNN_DATA_FLOAT, cudnn.CUDNN_CROSS_CORRELATION
    ok(cudnn.cudnnCreateFilterDescriptor(weights))
    ok(
        cudnn.cudnnSetFilter4dDescriptor(
            weights, kind, cudnn.CUDNN_TENSOR_NCHW, 8, 3, 3, 5
        )
    )
    ok(cudnn.cudnnCreateConvolutionDescriptor(convolution))
    ok(cudnn.cudnnSetConvolution2dDescriptor(convolution, 1, 0, 2, 1, 1, 1, mode, kind))
    shape = (c.c_int * 4)()
    images = tensor(2, 3, 32, 20)
    ok(
        cudnn.cudnnGetConvolutionNdForwardOutputDim(
            convolution, images, weights, 4, shape
        )
    )
    print("shape", *shape)


def backend() -> None:
    described = cudnn.cudnnBackendDescriptor_t()
    ok(
        cudnn.cudnnBackendCreateDescriptor(
            cudnn.CUDNN_BACKEND_TENSOR_DESCRIPTOR, described
        )
    )
    kind = cudnn.CUDNN_ATTR_TENSOR_DATA_TYPE, cudnn.CUDNN_TYPE_DATA_TYPE
    ok(cudnn.cudnnBackendSetAttribute(described, *kind, 1, c.byref(c.c_int(2))))
    for name, values in {
        cudnn.CUDNN_ATTR_TENSOR_DIMENSIONS: (2, 3, 4, 5),
        cudnn.CUDNN_ATTR_TENSOR_STRIDES: (60, 20, 5, 1),
        cudnn.CUDNN_ATTR_TENSOR_UNIQUE_ID: (1 << 40,),
        cudnn.CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT: (16,),
    }.items():
        array = (c.c_int64 * len(values))(*values)
        ok(
            cudnn.cudnnBackendSetAttribute(
                described, name, cudnn.CUDNN_TYPE_INT64, len(values), array
            )
        )
    ok(cudnn.cudnnBackendFinalize(described))
    count, value = c.c_int64(), c.c_int()
    ok(cudnn.cudnnBackendGetAttribute(described, *kind, 1, count, c.byref(value)))
    print("backend", count.value, cudnn.cudnnDataType_t(value.value).name)


def errors_and_logging() -> None:
    seen: list[tuple[int | None, cudnn.cudnnStatus_t, int]] = []
    log = cudnn.cudnnCallback_t(
        lambda _severity, user, debug, _message: seen.append(
            (user, debug.contents.cudnnStatus, debug.contents.cudnn_version)
        )
    )
    described = tensor(1, 1, 1, 1)
    ok(cudnn.cudnnSetCallback(cudnn.CUDNN_SEV_ERROR_EN, 42, log))
    layout, kind = cudnn.CUDNN_TENSOR_NCHW, cudnn.CUDNN_DATA_FLOAT
    status = cudnn.cudnnSetTensor4dDescriptor(described, layout, kind, -1, 1, 1, 1)
    ok(cudnn.cudnnSetCallback(0, None, None))
    print("error", cudnn.cudnnGetErrorString(status).decode())
    print("category", cudnn.CUDNN_STATUS_CATEGORY(status))
    user, logged, version = seen[0]
    print("logged", user, type(logged).__name__, version)


print("version", cudnn.cudnnGetVersion(), cudnn.CUDNN_VERSION)
descriptors()
output_dimensions()
backend()
errors_and_logging()
