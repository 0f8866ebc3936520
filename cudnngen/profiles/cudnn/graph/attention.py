"""Scaled dot-product attention: the forward pass, and the checks of both passes."""


class AttentionResult(NamedTuple):
    """Attention's output, and the float32 statistics that its backward pass needs."""

    output: Tensor
    statistics: Tensor


def attention(
    g: Graph,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    *,
    causal: bool = False,
    scale: float | None = None,
    query_lengths: Tensor | None = None,
    key_lengths: Tensor | None = None,
) -> Tensor:
    """Flash attention, `softmax(scale * q @ k.T) @ v`, in float16 or bfloat16.

    Each tensor is (batch, heads, positions, head size), with its first three axes in
    any order in memory. The result is ordered as `q` is. If `k` and `v` have fewer
    heads than `q`, each serves a group of neighbouring query heads.

    causal: Query `i` attends only to the keys up to `i`.
    scale: By default, one over the square root of the head size.
    query_lengths: For each sequence, how many queries are not padding, as int32.
    key_lengths: The same for the keys. Give both lengths or neither.
    """
    return _attend(g, q, k, v, causal, scale, query_lengths, key_lengths).output


def attention_training(
    g: Graph,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    *,
    causal: bool = False,
    scale: float | None = None,
    query_lengths: Tensor | None = None,
    key_lengths: Tensor | None = None,
) -> AttentionResult:
    """`attention`, which also gives the statistics that `attention_backward` needs.

    They are (batch, heads, queries, 1): the log-sum-exp of each query's scores.

    causal: Query `i` attends only to the keys up to `i`.
    scale: By default, one over the square root of the head size.
    query_lengths: For each sequence, how many queries are not padding, as int32.
    key_lengths: The same for the keys. Give both lengths or neither.
    """
    return _attend(g, q, k, v, causal, scale, query_lengths, key_lengths)


def _attend(
    g: Graph,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    causal: bool,
    scale: float | None,
    query_lengths: Tensor | None,
    key_lengths: Tensor | None,
) -> AttentionResult:
    _check_attention(g, q, k, v, query_lengths, key_lengths)
    require(
        not causal or q.shape[2] > 1 or g.loaded_version() >= 91000,
        "causal attention of a single query needs cuDNN 9.10",
    )
    queries = _lengths(g, "query_lengths", query_lengths, q.shape[0])
    keys = _lengths(g, "key_lengths", key_lengths, q.shape[0])
    factor = _attention_scale(g, q, scale)
    shape = q.shape[:3] + [v.shape[3]]
    output = g.result(shape, _ordered_like(shape, q), q.dtype)
    statistics = _floats(g, q.shape[:3] + [1])
    result = AttentionResult(output=output, statistics=statistics)

    version = g.loaded_version()
    if has(CUDNN_ATTR_OPERATION_SDPA_FWD_SUBGRAPH) and version >= 92100 and causal:
        scores = _floats(g, q.shape[:3] + [k.shape[2]])
        masked = _floats(g, scores.shape)
        g.emit(
            nodes.operation_sdpa_forward(
                q=q,
                k=k,
                v=v,
                o=output,
                stats=statistics,
                scale=factor,
                seq_len_q=queries,
                seq_len_kv=keys,
                subgraph=_causal_subgraph(g, scores, masked),
                subgraph_input_uid=scores.uid,
                subgraph_output_uid=masked.uid,
            )
        )
        return result
    if (
        has(CUDNN_ATTR_OPERATION_SDPA_FWD_SEQ_LEN_QDESC)
        and version >= 91500
        and not causal
    ):
        g.emit(
            nodes.operation_sdpa_forward(
                q=q,
                k=k,
                v=v,
                o=output,
                stats=statistics,
                scale=factor,
                seq_len_q=queries,
                seq_len_kv=keys,
            )
        )
        return result

    composed = _scores(g, q, _transposed_view(g, k), factor, queries, keys)
    if causal:
        composed = _without_future(g, composed)
    weights = _softmax_of_rows(g, composed, statistics, q.dtype)
    _product_into(g, output, weights, v, queries, None, keys)
    # cuDNN recognises the pattern only with its statistics, wanted or not.
    g.tie(output, statistics)
    return result


def _check_attention(
    g: Graph,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    query_lengths: Tensor | None,
    key_lengths: Tensor | None,
) -> None:
    # cuDNN builds a plan for float32, whose kernel then reads out of bounds.
    require(
        q.dtype in (CUDNN_DATA_HALF, CUDNN_DATA_BFLOAT16),
        f"attention needs float16 or bfloat16, and q holds {q.dtype}",
    )
    _check_heads("q", q, q)
    _check_heads("k", k, q)
    _check_heads("v", v, q)
    require(
        k.shape[0] == q.shape[0] and k.shape[3] == q.shape[3],
        f"q {q.shape} and k {k.shape} must agree in batch and head size",
    )
    require(
        v.shape[:3] == k.shape[:3],
        f"k {k.shape} and v {v.shape} must agree in batch, heads and positions",
    )
    require(
        q.shape[1] % k.shape[1] == 0,
        f"the heads of q {q.shape} must be a multiple of those of k {k.shape}",
    )
    require(
        (query_lengths is None) == (key_lengths is None),
        "give both query_lengths and key_lengths, or neither",
    )
    _check_distinct([q, k, v])
    require(
        g.loaded_version() not in [91000, 91001],
        "attention is faulty in cuDNN 9.10.0 and 9.10.1; use 9.10.2 or later",
    )


def _check_heads(name: str, x: Tensor, q: Tensor) -> None:
    """cuDNN takes any strides, although its kernels load rows 16 bytes at a time."""
    require(
        len(x.shape) == 4,
        f"{name} must be (batch, heads, positions, head size), not {x.shape}",
    )
    _check_type(name, x, q.dtype)
    require(x.alignment >= 16, f"{name} must be aligned to 16 bytes, not {x.alignment}")
    require(
        x.strides[3] == 1,
        f"the last stride of {name} must be 1, and its strides are {x.strides}",
    )
    # A head size that is no multiple of 8 is left to cuDNN, which says so itself.
    for axis in range(3):
        require(
            x.shape[3] % 8 != 0 or x.shape[axis] == 1 or x.strides[axis] % 8 == 0,
            f"the strides of {name} must be multiples of 8, and are {x.strides}",
        )


def _lengths(g: Graph, name: str, lengths: Tensor | None, batch: int) -> Tensor | None:
    if lengths is None:
        return None
    _check_type(name, lengths, CUDNN_DATA_INT32)
    require(
        lengths.shape == [batch] or lengths.shape == [batch, 1, 1, 1],
        f"{name} must have shape {[batch]}, not {lengths.shape}",
    )
    _check_packed(name, lengths)
    return g.view(lengths, [batch, 1, 1, 1], [1, 1, 1, 1])


def _attention_scale(g: Graph, q: Tensor, scale: float | None) -> Tensor:
    factor = 1.0 / sqrt(float(q.shape[3])) if scale is None else scale
    return g.scalar(factor, 4, CUDNN_DATA_FLOAT)
