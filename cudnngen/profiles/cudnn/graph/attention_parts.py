"""The pieces of composed attention.

cuDNN runs these as one flash kernel only if it recognises the whole pattern, down to
the order and the types of the operations. So none goes through the general recipes.
"""


def _scores(
    g: Graph,
    q: Tensor,
    k_transposed: Tensor,
    factor: Tensor,
    queries: Tensor | None,
    keys: Tensor | None,
) -> Tensor:
    product = _floats(g, q.shape[:3] + [k_transposed.shape[3]])
    _product_into(g, product, q, k_transposed, queries, keys, None)
    scaled = _step(g, CUDNN_POINTWISE_MUL, product, factor)
    return _without_padding(g, scaled, queries, keys)


def _softmax_of_rows(
    g: Graph, scores: Tensor, statistics: Tensor, dtype: cudnnDataType_t
) -> Tensor:
    largest = _floats(g, statistics.shape)
    _reduction_into(g, largest, CUDNN_REDUCE_TENSOR_MAX, scores)
    shifted = _step(g, CUDNN_POINTWISE_SUB, scores, largest)
    powers = _step(g, CUDNN_POINTWISE_EXP, shifted, None)
    total = _floats(g, statistics.shape)
    _reduction_into(g, total, CUDNN_REDUCE_TENSOR_ADD, powers)
    logarithm = _step(g, CUDNN_POINTWISE_LOG, total, None)
    _step_into(g, statistics, CUDNN_POINTWISE_ADD, largest, logarithm)
    weights = g.result(scores.shape, scores.strides, dtype, dtype)
    _step_into(g, weights, CUDNN_POINTWISE_DIV, powers, total)
    return weights


def _without_padding(
    g: Graph, scores: Tensor, queries: Tensor | None, keys: Tensor | None
) -> Tensor:
    if queries is None:
        return scores
    rows = _test(g, CUDNN_POINTWISE_CMP_LT, _positions(g, scores, 2), queries)
    columns = _test(g, CUDNN_POINTWISE_CMP_LT, _positions(g, scores, 3), keys)
    return _masked(g, scores, _test(g, CUDNN_POINTWISE_LOGICAL_AND, rows, columns))


def _without_future(g: Graph, scores: Tensor) -> Tensor:
    rows = _positions(g, scores, 2)
    columns = _positions(g, scores, 3)
    return _masked(g, scores, _test(g, CUDNN_POINTWISE_CMP_GE, rows, columns))


def _causal_subgraph(g: Graph, scores: Tensor, masked: Tensor) -> Node:
    """What cuDNN's own operations do to their scores, before the softmax."""
    mask = nodes.operation_diagonal_band_mask(
        x=scores, b=_masked_score(g), y=masked, comparison=CUDNN_POINTWISE_CMP_GE
    )
    return nodes.operation_graph(operations=[mask])


def _masked(g: Graph, scores: Tensor, kept: Tensor) -> Tensor:
    y = _floats(g, scores.shape)
    choice = nodes.pointwise(
        mode=CUDNN_POINTWISE_BINARY_SELECT, compute_type=CUDNN_DATA_FLOAT
    )
    other = _masked_score(g)
    g.emit(nodes.operation_pointwise(pointwise=choice, x=scores, b=other, t=kept, y=y))
    return y


def _masked_score(g: Graph) -> Tensor:
    """Kernels before 9.10 expect the lowest finite float instead of minus infinity."""
    lowest = -inf if g.loaded_version() >= 91000 else -3.4028234663852886e38
    return g.scalar(lowest, 4, CUDNN_DATA_FLOAT)


def _positions(g: Graph, x: Tensor, axis: int) -> Tensor:
    y = g.result(x.shape, x.strides, CUDNN_DATA_INT32, CUDNN_DATA_INT32)
    index = nodes.pointwise(
        mode=CUDNN_POINTWISE_GEN_INDEX, compute_type=CUDNN_DATA_INT32, axis=axis
    )
    g.emit(nodes.operation_pointwise(pointwise=index, x=x, y=y))
    return y


def _test(g: Graph, mode: cudnnPointwiseMode_t, x: Tensor, b: Tensor | None) -> Tensor:
    y = g.result(x.shape, x.strides, CUDNN_DATA_BOOLEAN, CUDNN_DATA_BOOLEAN)
    test = nodes.pointwise(mode=mode, compute_type=CUDNN_DATA_BOOLEAN)
    g.emit(nodes.operation_pointwise(pointwise=test, x=x, b=b, y=y))
    return y


def _step(g: Graph, mode: cudnnPointwiseMode_t, x: Tensor, b: Tensor | None) -> Tensor:
    y = _floats(g, x.shape)
    _step_into(g, y, mode, x, b)
    return y


def _step_into(
    g: Graph, y: Tensor, mode: cudnnPointwiseMode_t, x: Tensor, b: Tensor | None
) -> None:
    step = nodes.pointwise(mode=mode, compute_type=CUDNN_DATA_FLOAT)
    g.emit(nodes.operation_pointwise(pointwise=step, x=x, b=b, y=y))


def _reduction_into(
    g: Graph, y: Tensor, mode: cudnnReduceTensorOp_t, x: Tensor
) -> None:
    reduction = nodes.reduction(mode=mode, compute_type=CUDNN_DATA_FLOAT)
    g.emit(nodes.operation_reduction(reduction=reduction, x=x, y=y))


def _product_into(
    g: Graph,
    c: Tensor,
    a: Tensor,
    b: Tensor,
    rows: Tensor | None,
    columns: Tensor | None,
    depth: Tensor | None,
) -> None:
    """The last three give each sequence's true sizes, so that padding is skipped."""
    g.emit(
        nodes.operation_matmul(
            matmul=nodes.matmul(compute_type=CUDNN_DATA_FLOAT),
            a=a,
            b=b,
            c=c,
            m_override=rows,
            n_override=columns,
            k_override=depth,
        )
    )


def _floats(g: Graph, shape: list[int]) -> Tensor:
    return g.result(shape, _packed(shape), CUDNN_DATA_FLOAT)


def _transposed_view(g: Graph, x: Tensor) -> Tensor:
    return g.view(x, _last_two_swapped(x.shape), _last_two_swapped(x.strides))


def _last_two_swapped(sizes: list[int]) -> list[int]:
    return sizes[:2] + [sizes[3], sizes[2]]
