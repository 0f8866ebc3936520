"""Reductions along some axes."""

@methods(
    reduce_sum=(CUDNN_REDUCE_TENSOR_ADD, "The sum"),
    reduce_mean=(CUDNN_REDUCE_TENSOR_AVG, "The mean"),
    reduce_product=(CUDNN_REDUCE_TENSOR_MUL, "The product"),
    reduce_nonzero_product=(
        CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS,
        "The product of non-zeros",
    ),
    reduce_max=(CUDNN_REDUCE_TENSOR_MAX, "The maximum"),
    reduce_min=(CUDNN_REDUCE_TENSOR_MIN, "The minimum"),
    reduce_abs_max=(CUDNN_REDUCE_TENSOR_AMAX, "The largest magnitude"),
    reduce_norm1=(CUDNN_REDUCE_TENSOR_NORM1, "The sum of magnitudes"),
    reduce_norm2=(CUDNN_REDUCE_TENSOR_NORM2, "The Euclidean norm"),
)
def _reduce(
    g: Graph, mode: cudnnReduceTensorOp_t, x: Tensor, axes: list[int]
) -> Tensor:
    """{} along some axes, which are kept with a length of 1.

    The result has 32 bits if `x` has fewer. cuDNN 9.19 has only sums, maxima, minima
    and largest magnitudes: over the axis that is innermost in memory or over all axes,
    and from rank 3 also over all but the innermost.
    """
    require(len(axes) > 0, f"no axis of {x.shape} is given to reduce")
    shape = x.shape
    for axis in axes:
        shape[_axis(axis, x.shape)] = 1
    compute = _compute_type(x.dtype)
    y = g.result(shape, _ordered_like(shape, x), compute)
    settings = nodes.reduction(mode=mode, compute_type=compute)
    if x.is_input:
        # cuDNN reduces only what has its channels last, and any input can be seen so.
        # At rank 3 it writes past the result, so that gets a fourth axis.
        rank = 2 if len(shape) < 3 else 4
        whole = _with_rank(g, x, rank)
        order = _as_channels_last(whole)
        source = _permuted_view(g, whole, order)
        target = _permuted_view(g, _with_rank(g, y, rank), order)
        g.emit(nodes.operation_reduction(x=source, y=target, reduction=settings))
    else:
        port = _port(g, x)
        require(
            len(port.shape) > 3 or not _has_channels_last(port),
            f"cannot reduce a result of shape {x.shape} and strides {x.strides}",
        )
        g.emit(
            nodes.operation_reduction(x=_port(g, x), y=_port(g, y), reduction=settings)
        )
    return y


def _as_channels_last(x: Tensor) -> list[int]:
    """The order of its axes in memory, with the innermost moved to second place."""
    order = [0] * len(x.shape)
    for axis in range(len(x.shape)):
        place = 0
        for other in range(len(x.shape)):
            if _is_inside(x, axis, other):
                place += 1
        order[place] = axis
    return [order[0], order[-1]] + order[1:-1]
