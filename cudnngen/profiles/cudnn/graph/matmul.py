"""Products of matrices."""


def _accumulator(dtype: cudnnDataType_t) -> cudnnDataType_t:
    """The type in which products of such data are summed."""
    if dtype in (CUDNN_DATA_INT8, CUDNN_DATA_UINT8):
        return CUDNN_DATA_INT32
    return _compute_type(dtype)


def _product(g: Graph, shape: list[int], strides: list[int], x: Tensor) -> Tensor:
    """The result of a matmul or a convolution. That of integers holds whole sums."""
    compute = _accumulator(x.dtype)
    return g.result(
        shape, strides, compute if _is_integer(x.dtype) else x.dtype, compute
    )


def _factors(g: Graph, a: Tensor, b: Tensor) -> None:
    """Tensor cores multiply the types that the user chose, and not wider ones."""
    require(a.dtype == b.dtype, f"cannot multiply {a.dtype} by {b.dtype}: cast one")
    g.narrow(a)
    g.narrow(b)


def matmul(g: Graph, a: Tensor, b: Tensor) -> Tensor:
    """Multiply the matrices in the last two axes, and broadcast the other axes.

    cuDNN's engines take one axis of batches, so `reshape` an input that has more.
    """
    are_matrices = len(a.shape) >= 2 and len(b.shape) >= 2
    fit = are_matrices and a.shape[-1] == b.shape[-2]
    fit = fit and _can_broadcast(a.shape[:-2], b.shape[:-2])
    require(fit, f"cannot multiply {a.shape} by {b.shape}")
    _factors(g, a, b)
    shape = _broadcast(a.shape[:-2], b.shape[:-2]) + [a.shape[-2], b.shape[-1]]
    c = _product(g, shape, _packed(shape), a)
    rank = max(len(shape), 3)
    g.emit(
        nodes.operation_matmul(
            a=_with_rank(g, a, rank),
            b=_with_rank(g, b, rank),
            c=_with_rank(g, c, rank),
            matmul=nodes.matmul(compute_type=_accumulator(a.dtype)),
        )
    )
    return c
