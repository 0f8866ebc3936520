"""Layer norm and RMS norm, which normalise the last axes of each sample."""


class LayerNormResult(NamedTuple):
    """Layer norm's output, and the float32 statistics that its backward pass needs."""

    output: Tensor
    mean: Tensor
    inverse_deviation: Tensor


class RmsNormResult(NamedTuple):
    """RMS norm's output, and the float32 statistic that its backward pass needs."""

    output: Tensor
    inverse_deviation: Tensor


class NormGradients(NamedTuple):
    """The gradients of a norm's input, scale and bias."""

    dx: Tensor
    dscale: Tensor
    dbias: Tensor


class RmsNormGradients(NamedTuple):
    """The gradients of RMS norm's input and scale."""

    dx: Tensor
    dscale: Tensor


def layer_norm(
    g: Graph, x: Tensor, scale: Tensor, bias: Tensor, *, epsilon: float = 1e-5
) -> Tensor:
    """Give the last axes of `x` mean 0 and variance 1, then scale and shift them.

    The shape of `scale` and `bias` says which axes those are.

    epsilon: It is added to the variance.
    """
    return _normalise(g, CUDNN_LAYER_NORM, x, scale, bias, epsilon, None, None)


def layer_norm_training(
    g: Graph, x: Tensor, scale: Tensor, bias: Tensor, *, epsilon: float = 1e-5
) -> LayerNormResult:
    """`layer_norm`, which also gives the statistics that `layer_norm_backward` needs.

    They have the shape of `x`, with 1 for each axis that is normalised.

    epsilon: It is added to the variance.
    """
    mean = _stored(g, _sample_shape(x, scale), CUDNN_DATA_FLOAT)
    inverse = _stored(g, mean.shape, CUDNN_DATA_FLOAT)
    y = _normalise(g, CUDNN_LAYER_NORM, x, scale, bias, epsilon, mean, inverse)
    return LayerNormResult(output=y, mean=mean, inverse_deviation=inverse)


def layer_norm_backward(
    g: Graph,
    dy: Tensor,
    x: Tensor,
    scale: Tensor,
    mean: Tensor,
    inverse_deviation: Tensor,
) -> NormGradients:
    """The gradients of `layer_norm_training`, from its statistics."""
    _check_statistic("mean", mean, _sample_shape(x, scale))
    dbias = _stored(g, scale.shape, scale.dtype)
    found = _normalise_backward(
        g, CUDNN_LAYER_NORM, dy, x, scale, mean, inverse_deviation, dbias
    )
    return NormGradients(dx=found.dx, dscale=found.dscale, dbias=dbias)


def rms_norm(g: Graph, x: Tensor, scale: Tensor, *, epsilon: float = 1e-5) -> Tensor:
    """Divide the last axes of `x` by their root mean square, then scale them.

    The shape of `scale` says which axes those are.

    epsilon: It is added to the mean square.
    """
    return _normalise(g, CUDNN_RMS_NORM, x, scale, None, epsilon, None, None)


def rms_norm_training(
    g: Graph, x: Tensor, scale: Tensor, *, epsilon: float = 1e-5
) -> RmsNormResult:
    """`rms_norm`, which also gives the statistic that `rms_norm_backward` needs.

    It has the shape of `x`, with 1 for each axis that is normalised.

    epsilon: It is added to the mean square.
    """
    inverse = _stored(g, _sample_shape(x, scale), CUDNN_DATA_FLOAT)
    y = _normalise(g, CUDNN_RMS_NORM, x, scale, None, epsilon, None, inverse)
    return RmsNormResult(output=y, inverse_deviation=inverse)


def rms_norm_backward(
    g: Graph, dy: Tensor, x: Tensor, scale: Tensor, inverse_deviation: Tensor
) -> RmsNormGradients:
    """The gradients of `rms_norm_training`, from its statistic."""
    return _normalise_backward(
        g, CUDNN_RMS_NORM, dy, x, scale, None, inverse_deviation, None
    )


def _normalise(
    g: Graph,
    mode: cudnnBackendNormMode_t,
    x: Tensor,
    scale: Tensor,
    bias: Tensor | None,
    epsilon: float,
    mean: Tensor | None,
    inverse: Tensor | None,
) -> Tensor:
    _check_samples(x, scale)
    if bias is not None:
        _check_shape("bias", bias, scale.shape)
        _check_packed("bias", bias)
        _check_type("bias", bias, scale.dtype)
        _check_distinct([x, scale, bias])
    y = g.result(x.shape, _packed(x.shape), x.dtype)
    phase = CUDNN_NORM_FWD_INFERENCE if inverse is None else CUDNN_NORM_FWD_TRAINING
    g.emit(
        nodes.operation_norm_forward(
            mode=mode,
            phase=phase,
            x=_port(g, x),
            y=_port(g, y),
            scale=_as_weights(g, scale, x),
            bias=None if bias is None else _as_weights(g, bias, x),
            epsilon=_epsilon(g, epsilon, max(len(x.shape), 3)),
            mean=None if mean is None else _port(g, mean),
            inv_variance=None if inverse is None else _port(g, inverse),
        )
    )
    return y


def _normalise_backward(
    g: Graph,
    mode: cudnnBackendNormMode_t,
    dy: Tensor,
    x: Tensor,
    scale: Tensor,
    mean: Tensor | None,
    inverse: Tensor,
    dbias: Tensor | None,
) -> RmsNormGradients:
    _check_samples(x, scale)
    _check_shape("dy", dy, x.shape)
    _check_packed("dy", dy)
    _check_type("dy", dy, x.dtype)
    _check_statistic("inverse_deviation", inverse, _sample_shape(x, scale))
    _check_distinct([dy, x, scale, inverse] + ([] if mean is None else [mean]))
    dx = g.result(x.shape, _packed(x.shape), x.dtype)
    dscale = _stored(g, scale.shape, scale.dtype)
    g.emit(
        nodes.operation_norm_backward(
            mode=mode,
            x=_port(g, x),
            dy=_port(g, dy),
            dx=_port(g, dx),
            scale=_as_weights(g, scale, x),
            mean=None if mean is None else _port(g, mean),
            inv_variance=_port(g, inverse),
            dscale=_as_weights(g, dscale, x),
            dbias=None if dbias is None else _as_weights(g, dbias, x),
        )
    )
    return RmsNormGradients(dx=dx, dscale=dscale)


def _check_samples(x: Tensor, scale: Tensor) -> None:
    _check_floating("x", x)
    _check_floating("scale", scale)
    _check_packed("x", x)
    _check_packed("scale", scale)
    first = _first_normalised_axis(x, scale)
    require(
        first > 0 and x.shape[first:] == scale.shape[first - len(x.shape) :],
        f"scale {scale.shape} must match the last axes of x {x.shape}, but not all",
    )


def _first_normalised_axis(x: Tensor, scale: Tensor) -> int:
    """Leading axes of length 1 in `scale` do not count."""
    require(
        len(scale.shape) <= len(x.shape),
        f"scale {scale.shape} has more axes than x {x.shape}",
    )
    for axis in range(len(scale.shape)):
        if scale.shape[axis] != 1:
            return len(x.shape) - len(scale.shape) + axis
    return len(x.shape) - 1


def _sample_shape(x: Tensor, scale: Tensor) -> list[int]:
    first = _first_normalised_axis(x, scale)
    return x.shape[:first] + [1] * (len(x.shape) - first)


def _as_weights(g: Graph, weights: Tensor, x: Tensor) -> Tensor:
    shape = _padded(weights.shape, max(len(x.shape), 3))
    return g.view(weights, shape, _packed(shape))


def _stored(g: Graph, shape: list[int], dtype: cudnnDataType_t) -> Tensor:
    """A result that the kernels write to memory, even if nobody wants it."""
    result = g.scratch(shape, _packed(shape), dtype)
    g.narrow(result)
    return result


def _epsilon(g: Graph, epsilon: float, rank: int) -> Tensor:
    require(epsilon >= 0.0, "epsilon must not be negative")
    return g.scalar(epsilon, rank, CUDNN_DATA_FLOAT)
