"""Batch norm, which normalises each channel over the batch and all positions."""


class BatchNormResult(NamedTuple):
    """Batch norm's output, and float32 statistics with the shape of its scale.

    The backward pass needs `mean` and `inverse_deviation`. The running statistics are
    there if the call was given the previous ones.
    """

    output: Tensor
    mean: Tensor
    inverse_deviation: Tensor
    running_mean: Tensor | None
    running_variance: Tensor | None


def batch_norm(
    g: Graph,
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    *,
    epsilon: float = 1e-5,
) -> Tensor:
    """Batch norm for inference, with a known mean and variance.

    `x` is (batch, channels, ...), packed with its channels last in memory. The others
    hold one float32 for each channel.

    epsilon: It is added to the variance.
    """
    _check_channels(x)
    # No engine runs cuDNN's own operation alone. With channels second, its pointwise
    # engine refuses four axes, and computes nonsense for the same data as three.
    require(
        _has_strides(x, _channels_last(x.shape)),
        f"batch_norm needs channels last in memory, and x has strides {x.strides}",
    )
    data = _as_images(g, x)
    spread = _per_channel(g, "variance", variance, data)
    average = _per_channel(g, "mean", mean, data)
    factor = _per_channel(g, "scale", scale, data)
    shift = _per_channel(g, "bias", bias, data)
    least = _epsilon(g, epsilon, len(data.shape))
    widened = _affine_step(g, CUDNN_POINTWISE_ADD, spread, least)
    inverse = _affine_step(g, CUDNN_POINTWISE_RSQRT, widened, None)
    centred = _affine_step(g, CUDNN_POINTWISE_SUB, data, average)
    normal = _affine_step(g, CUDNN_POINTWISE_MUL, centred, inverse)
    scaled = _affine_step(g, CUDNN_POINTWISE_MUL, normal, factor)
    y = _affine_step(g, CUDNN_POINTWISE_ADD, scaled, shift)
    return g.view(y, x.shape, x.strides)


def batch_norm_training(
    g: Graph,
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    *,
    epsilon: float = 1e-5,
    running_mean: Tensor | None = None,
    running_variance: Tensor | None = None,
    momentum: float = 0.1,
) -> BatchNormResult:
    """Batch norm with the batch's own mean and variance.

    `x` is (batch, channels, ...), packed with its channels either second or last. The
    others hold one float32 for each channel.

    epsilon: It is added to the variance.
    running_mean: The previous running mean, which the result's moves on from.
    running_variance: Likewise, of the unbiased variance. Give both or neither.
    momentum: The weight of this batch in the running statistics.
    """
    _check_channels(x)
    require(
        (running_mean is None) == (running_variance is None),
        "give both running_mean and running_variance, or neither",
    )
    given = [x, scale, bias]
    if running_mean is not None and running_variance is not None:
        given += [running_mean, running_variance]
    _check_distinct(given)
    data = _as_images(g, x)
    y = g.result(x.shape, x.strides, x.dtype)
    mean = _stored(g, scale.shape, CUDNN_DATA_FLOAT)
    inverse = _stored(g, scale.shape, CUDNN_DATA_FLOAT)
    next_mean: Tensor | None = None
    next_variance: Tensor | None = None
    weight: Tensor | None = None
    if running_mean is not None:
        next_mean = _stored(g, scale.shape, CUDNN_DATA_FLOAT)
        next_variance = _stored(g, scale.shape, CUDNN_DATA_FLOAT)
        weight = g.scalar(momentum, len(data.shape), CUDNN_DATA_FLOAT)
    g.emit(
        nodes.operation_norm_forward(
            mode=CUDNN_BATCH_NORM,
            phase=CUDNN_NORM_FWD_TRAINING,
            x=data,
            y=_as_images(g, y),
            scale=_per_channel(g, "scale", scale, data),
            bias=_per_channel(g, "bias", bias, data),
            epsilon=_epsilon(g, epsilon, len(data.shape)),
            mean=_per_channel(g, "mean", mean, data),
            inv_variance=_per_channel(g, "inverse_deviation", inverse, data),
            momentum=weight,
            running_mean=_if_given(g, "running_mean", running_mean, data),
            running_variance=_if_given(g, "running_variance", running_variance, data),
            next_running_mean=_if_given(g, "running_mean", next_mean, data),
            next_running_variance=_if_given(g, "running_variance", next_variance, data),
        )
    )
    return BatchNormResult(
        output=y,
        mean=mean,
        inverse_deviation=inverse,
        running_mean=next_mean,
        running_variance=next_variance,
    )


def batch_norm_backward(
    g: Graph,
    dy: Tensor,
    x: Tensor,
    scale: Tensor,
    mean: Tensor,
    inverse_deviation: Tensor,
) -> NormGradients:
    """The gradients of `batch_norm_training`. `dy` must be laid out as `x` is."""
    _check_channels(x)
    _check_shape("dy", dy, x.shape)
    _check_type("dy", dy, x.dtype)
    require(
        _has_strides(dy, x.strides),
        f"dy has strides {dy.strides}, and x has {x.strides}",
    )
    _check_distinct([dy, x, scale, mean, inverse_deviation])
    data = _as_images(g, x)
    dx = g.result(x.shape, x.strides, x.dtype)
    dscale = _stored(g, scale.shape, scale.dtype)
    dbias = _stored(g, scale.shape, scale.dtype)
    g.emit(
        nodes.operation_norm_backward(
            mode=CUDNN_BATCH_NORM,
            x=data,
            dy=_as_images(g, dy),
            dx=_as_images(g, dx),
            scale=_per_channel(g, "scale", scale, data),
            mean=_per_channel(g, "mean", mean, data),
            inv_variance=_per_channel(g, "inverse_deviation", inverse_deviation, data),
            dscale=_per_channel(g, "dscale", dscale, data),
            dbias=_per_channel(g, "dbias", dbias, data),
        )
    )
    return NormGradients(dx=dx, dscale=dscale, dbias=dbias)


def _check_channels(x: Tensor) -> None:
    _check_floating("x", x)
    require(
        len(x.shape) in [2, 3, 4, 5],
        f"x must be (batch, channels) and up to three more axes, not {x.shape}",
    )
    require(
        _has_strides(x, _packed(x.shape)) or _has_strides(x, _channels_last(x.shape)),
        f"x must be packed with its channels second or last, not as {x.strides}",
    )


def _as_images(g: Graph, x: Tensor) -> Tensor:
    """cuDNN's batch norm needs at least four axes."""
    shape = x.shape + [1] * (4 - len(x.shape))
    if _has_strides(x, _channels_last(x.shape)):
        return g.view(x, shape, _channels_last(shape))
    return g.view(x, shape, _packed(shape))


def _channels_last(shape: list[int]) -> list[int]:
    strides = _packed([shape[0]] + shape[2:] + [shape[1]])
    return [strides[0], 1] + strides[1:-1]


def _per_channel(g: Graph, name: str, values: Tensor, x: Tensor) -> Tensor:
    # cuDNN takes any type here, and then treats the memory as float32.
    _check_type(name, values, CUDNN_DATA_FLOAT)
    _check_packed(name, values)
    channels = x.shape[1]
    require(
        values.shape == [channels]
        or values.shape == [1, channels] + [1] * (len(values.shape) - 2),
        f"{name} must have shape {[channels]}, not {values.shape}",
    )
    shape = [1, channels] + [1] * (len(x.shape) - 2)
    is_last = x.strides == _channels_last(x.shape)
    return g.view(values, shape, _channels_last(shape) if is_last else _packed(shape))


def _if_given(g: Graph, name: str, values: Tensor | None, x: Tensor) -> Tensor | None:
    return None if values is None else _per_channel(g, name, values, x)


def _affine_step(
    g: Graph, mode: cudnnPointwiseMode_t, x: Tensor, b: Tensor | None
) -> Tensor:
    y = g.result(x.shape, x.strides, x.dtype, CUDNN_DATA_FLOAT)
    _step_into(g, y, mode, x, b)
    return y
