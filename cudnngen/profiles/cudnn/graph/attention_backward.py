"""The backward pass of attention."""


class AttentionGradients(NamedTuple):
    """The gradients of attention's inputs, each ordered in memory as its input is."""

    dq: Tensor
    dk: Tensor
    dv: Tensor


def attention_backward(
    g: Graph,
    d_output: Tensor,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    output: Tensor,
    statistics: Tensor,
    *,
    causal: bool = False,
    scale: float | None = None,
    query_lengths: Tensor | None = None,
    key_lengths: Tensor | None = None,
    deterministic: bool = False,
) -> AttentionGradients:
    """The gradients of `attention_training`, from its two results.

    One kernel computes all three, so all must be outputs of the plan.

    causal: As in the forward pass.
    scale: As in the forward pass.
    query_lengths: As in the forward pass.
    key_lengths: As in the forward pass.
    deterministic: Sum `dq` in a fixed order. The workspace then holds every score.
    """
    _check_attention(g, q, k, v, query_lengths, key_lengths)
    _check_forward_results(d_output, q, v, output, statistics)
    _check_distinct([d_output, q, k, v, output])
    require(
        q.shape[2] > 1 or k.shape[2] > 1,
        "cuDNN has no backward pass for one query with one key",
    )
    require(
        k.shape[2] % 128 == 0 or key_lengths is not None or g.loaded_version() > 91500,
        f"before cuDNN 9.15.1, {k.shape[2]} keys need lengths, as no multiple of 128",
    )
    queries = _lengths(g, "query_lengths", query_lengths, q.shape[0])
    keys = _lengths(g, "key_lengths", key_lengths, q.shape[0])
    factor = _attention_scale(g, q, scale)
    dq = g.result(q.shape, _ordered_like(q.shape, q), q.dtype)
    dk = g.result(k.shape, _ordered_like(k.shape, k), q.dtype)
    dv = g.result(v.shape, _ordered_like(v.shape, v), q.dtype)
    gradients = AttentionGradients(dq=dq, dk=dk, dv=dv)

    # Headers declare this operation from 9.17, but 9.19 has no engine for it.
    is_own = g.loaded_version() >= 92900 and not deterministic
    if has(CUDNN_ATTR_OPERATION_SDPA_BWD_SUBGRAPH) and is_own:
        scores = _floats(g, q.shape[:3] + [k.shape[2]])
        masked = _floats(g, scores.shape)
        g.emit(
            nodes.operation_sdpa_backward(
                q=q,
                k=k,
                v=v,
                o=output,
                stats=statistics,
                d_o=d_output,
                dq=dq,
                dk=dk,
                dv=dv,
                scale=factor,
                seq_len_q=queries,
                seq_len_kv=keys,
                subgraph=_causal_subgraph(g, scores, masked) if causal else None,
                subgraph_input_uid=scores.uid if causal else None,
                subgraph_output_uid=masked.uid if causal else None,
            )
        )
        return gradients

    row_sums = _row_sums(g, d_output, output)
    k_transposed = _transposed_view(g, k)
    recomputed = _scores(g, q, k_transposed, factor, queries, keys)
    logarithms = _step(g, CUDNN_POINTWISE_SUB, recomputed, statistics)
    if g.loaded_version() < 91000:  # A finite mask does not survive the subtraction.
        logarithms = _without_padding(g, logarithms, queries, keys)
    if causal:
        logarithms = _without_future(g, logarithms)
    weights = _step(g, CUDNN_POINTWISE_EXP, logarithms, None)
    _gradient_by_key(g, dv, weights, d_output, queries, keys)

    d_weights = _floats(g, weights.shape)
    _product_into(g, d_weights, d_output, _transposed_view(g, v), queries, keys, None)
    centred = _step(g, CUDNN_POINTWISE_SUB, d_weights, row_sums)
    d_scaled = _step(g, CUDNN_POINTWISE_MUL, centred, weights)
    d_scores = _step(g, CUDNN_POINTWISE_MUL, d_scaled, factor)
    _gradient_by_key(g, dk, d_scores, q, queries, keys)

    k_again = _transpose_step(g, k_transposed, CUDNN_DATA_FLOAT)
    # Before 9.6, cuDNN leaves it to the caller to clear the accumulator.
    if deterministic or g.loaded_version() < 90600:
        _product_into(g, dq, d_scores, k_again, queries, None, keys)
    else:
        # Only with a real accumulator does cuDNN choose its fastest kernel.
        accumulator = g.scratch(q.shape, _packed(q.shape), CUDNN_DATA_FLOAT)
        _product_into(g, accumulator, d_scores, k_again, queries, None, keys)
        _step_into(g, dq, CUDNN_POINTWISE_IDENTITY, accumulator, None)
    return gradients


def _check_forward_results(
    d_output: Tensor, q: Tensor, v: Tensor, output: Tensor, statistics: Tensor
) -> None:
    _check_heads("output", output, q)
    _check_heads("d_output", d_output, q)
    _check_shape("output", output, q.shape[:3] + [v.shape[3]])
    _check_shape("d_output", d_output, output.shape)
    _check_statistic("statistics", statistics, q.shape[:3] + [1])


def _row_sums(g: Graph, d_output: Tensor, output: Tensor) -> Tensor:
    """What the softmax's gradient subtracts from each row."""
    products = _step(g, CUDNN_POINTWISE_MUL, d_output, output)
    shape = output.shape[:3] + [1]
    sums = _floats(g, shape)
    _reduction_into(g, sums, CUDNN_REDUCE_TENSOR_ADD, products)
    # The pattern has a factor here for dropout, even when there is none.
    kept = g.scalar(1.0, 4, CUDNN_DATA_FLOAT)
    stored = g.scratch(shape, _packed(shape), CUDNN_DATA_FLOAT)
    _step_into(g, stored, CUDNN_POINTWISE_MUL, sums, kept)
    return stored


def _gradient_by_key(
    g: Graph,
    gradient: Tensor,
    by_pair: Tensor,
    by_query: Tensor,
    queries: Tensor | None,
    keys: Tensor | None,
) -> None:
    """`by_pair.T @ by_query`, summed over the query heads of each group."""
    transposed = _transpose_step(g, by_pair, gradient.dtype)
    if gradient.shape[1] == by_pair.shape[1]:
        _product_into(g, gradient, transposed, by_query, keys, None, queries)
    else:
        shape = by_pair.shape[:2] + gradient.shape[2:]
        by_head = g.result(shape, _packed(shape), gradient.dtype, gradient.dtype)
        _product_into(g, by_head, transposed, by_query, keys, None, queries)
        _reduction_into(g, gradient, CUDNN_REDUCE_TENSOR_ADD, by_head)


def _transpose_step(g: Graph, x: Tensor, dtype: cudnnDataType_t) -> Tensor:
    """Unlike a view, this is an operation of the pattern."""
    y = g.result(_last_two_swapped(x.shape), _last_two_swapped(x.strides), dtype, dtype)
    g.emit(nodes.operation_reshape(x=x, y=y))
    return y
