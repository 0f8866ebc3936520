"""Pooling over the spatial axes of [N, C, ...]."""


class MaxPoolResult(NamedTuple):
    """The maxima, and where in its window each was found."""

    output: Tensor
    indices: Tensor


def _pooled(
    x: list[int], window: list[int], stride: list[int] | None, padding: list[int]
) -> list[int]:
    """The shape of the result."""
    # With one spatial axis, cuDNN builds a plan that writes nothing.
    require(4 <= len(x) <= 5, f"shape {x} must have 2 or 3 axes after N and C")
    axes = len(x) - 2
    sizes = _for_each_axis("the window", window, axes, 1)
    paddings = _for_each_axis("padding", padding, axes, 0)
    for axis in range(axes):
        fits = paddings[axis] < sizes[axis]
        require(fits, f"padding {padding} must be less than the window {window}")
    steps = _for_each_axis("stride", window if stride is None else stride, axes, 1)
    return x[:2] + _places(x, sizes, paddings, steps, [1] * axes)


def _pooling(
    mode: cudnnResampleMode_t,
    x: Tensor,
    window: list[int],
    stride: list[int] | None,
    padding: list[int],
) -> Node:
    axes = len(x.shape) - 2
    paddings = _for_each_axis("padding", padding, axes, 0)
    is_max = mode == CUDNN_RESAMPLE_MAXPOOL
    return nodes.resample(
        mode=mode,
        compute_type=_compute_type(x.dtype),
        spatial_dims=axes,
        window=_for_each_axis("the window", window, axes, 1),
        strides=_for_each_axis("stride", window if stride is None else stride, axes, 1),
        pre_paddings=paddings,
        post_paddings=paddings,
        padding_mode=CUDNN_NEG_INF_PAD if is_max else CUDNN_ZERO_PAD,
        nan_propagation=CUDNN_PROPAGATE_NAN,
    )


def _averaging(count_padding: bool) -> cudnnResampleMode_t:
    if count_padding:
        return CUDNN_RESAMPLE_AVGPOOL_INCLUDE_PADDING
    return CUDNN_RESAMPLE_AVGPOOL_EXCLUDE_PADDING


def _pool(
    g: Graph,
    mode: cudnnResampleMode_t,
    x: Tensor,
    window: list[int],
    stride: list[int] | None,
    padding: list[int],
) -> Tensor:
    shape = _pooled(x.shape, window, stride, padding)
    y = _result(g, shape, _ordered_like(shape, x), x.dtype)
    settings = _pooling(mode, x, window, stride, padding)
    g.emit(nodes.operation_resample_forward(x=x, y=y, resample=settings))
    return y


def max_pool(
    g: Graph,
    x: Tensor,
    window: list[int],
    *,
    stride: list[int] | None = None,
    padding: list[int] = [0],
) -> Tensor:
    """The largest element of each window of `x`, which is [N, C, ...].

    window: One number, or one for each spatial axis.
    stride: The step between windows, given likewise. By default, it is the window.
    padding: How far windows reach past each side, given likewise.
    """
    return _pool(g, CUDNN_RESAMPLE_MAXPOOL, x, window, stride, padding)


def average_pool(
    g: Graph,
    x: Tensor,
    window: list[int],
    *,
    stride: list[int] | None = None,
    padding: list[int] = [0],
    count_padding: bool = True,
) -> Tensor:
    """The mean of each window of `x`. The other arguments are those of `max_pool`.

    count_padding: Whether the padding counts as zeros, or is left out of the mean.
    """
    return _pool(g, _averaging(count_padding), x, window, stride, padding)


def _has_channels_last(x: Tensor) -> bool:
    return x.strides[1] == 1 or x.shape[1] == 1 or _count(x.shape[2:]) == 1


def max_pool_training(
    g: Graph,
    x: Tensor,
    window: list[int],
    *,
    stride: list[int] | None = None,
    padding: list[int] = [0],
) -> MaxPoolResult:
    """`max_pool` of data with its channels last, with what the backward pass needs."""
    shape = _pooled(x.shape, window, stride, padding)
    # For other layouts, no engine of the backward pass takes indices.
    is_last = _has_channels_last(x)
    require(is_last, f"x has strides {x.strides}, but must have its channels last")
    y = _result(g, shape, _ordered_like(shape, x), x.dtype)
    places = g.result(shape, y.strides, CUDNN_DATA_INT8)
    settings = _pooling(CUDNN_RESAMPLE_MAXPOOL, x, window, stride, padding)
    g.emit(
        nodes.operation_resample_forward(x=x, y=y, indices=places, resample=settings)
    )
    return MaxPoolResult(y, places)


def max_pool_backward(
    g: Graph,
    dy: Tensor,
    x: Tensor,
    y: Tensor,
    window: list[int],
    *,
    stride: list[int] | None = None,
    padding: list[int] = [0],
    indices: Tensor | None = None,
) -> Tensor:
    """The gradient of `x`, from `y = max_pool(x)` and its gradient `dy`.

    indices: Those of `max_pool_training`, which data with its channels last needs.
        The plan then reads neither `x` nor `y`.
    """
    _require_gradient(dy, _pooled(x.shape, window, stride, padding))
    require(y.shape == dy.shape, f"y has shape {y.shape}, but dy has {dy.shape}")
    dx = _like(g, x, dy.dtype)
    settings = _pooling(CUDNN_RESAMPLE_MAXPOOL, dy, window, stride, padding)
    if indices is None:
        # cuDNN 9.19 crashes on this.
        require(not _has_channels_last(dy), "dy has its channels last, so give indices")
        g.emit(
            nodes.operation_resample_backward(dy=dy, dx=dx, x=x, y=y, resample=settings)
        )
    else:
        found = indices.shape
        require(found == dy.shape, f"indices has shape {found}, but dy has {dy.shape}")
        g.emit(
            nodes.operation_resample_backward(
                dy=dy, dx=dx, indices=indices, resample=settings
            )
        )
    return dx


def average_pool_backward(
    g: Graph,
    dy: Tensor,
    x: Tensor,
    y: Tensor,
    window: list[int],
    *,
    stride: list[int] | None = None,
    padding: list[int] = [0],
    count_padding: bool = True,
) -> Tensor:
    """The gradient of `x`, from `y = average_pool(x)` and its gradient `dy`.

    If `dy` has its channels last, the plan reads neither `x` nor `y`.
    """
    _require_gradient(dy, _pooled(x.shape, window, stride, padding))
    require(y.shape == dy.shape, f"y has shape {y.shape}, but dy has {dy.shape}")
    dx = _like(g, x, dy.dtype)
    settings = _pooling(_averaging(count_padding), dy, window, stride, padding)
    if _has_channels_last(dy):
        g.emit(nodes.operation_resample_backward(dy=dy, dx=dx, resample=settings))
    else:
        g.emit(
            nodes.operation_resample_backward(dy=dy, dx=dx, x=x, y=y, resample=settings)
        )
    return dx
