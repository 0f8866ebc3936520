"""Activations that have a parameter, and the gradients of all."""


def _backward(g: Graph, settings: Node, dy: Tensor, x: Tensor) -> Tensor:
    require(dy.shape == x.shape, f"dy has shape {dy.shape}, but x has {x.shape}")
    dx = _like(g, dy, dy.dtype)
    g.emit(
        nodes.operation_pointwise(
            pointwise=settings, x=_port(g, x), dy=_port(g, dy), dx=_port(g, dx)
        )
    )
    return dx


@methods(
    relu_backward=(CUDNN_POINTWISE_RELU_BWD, "relu"),
    tanh_backward=(CUDNN_POINTWISE_TANH_BWD, "tanh"),
    sigmoid_backward=(CUDNN_POINTWISE_SIGMOID_BWD, "sigmoid"),
    gelu_backward=(CUDNN_POINTWISE_GELU_BWD, "gelu"),
    gelu_tanh_backward=(CUDNN_POINTWISE_GELU_APPROX_TANH_BWD, "gelu_tanh"),
)
def _gradient(g: Graph, mode: cudnnPointwiseMode_t, dy: Tensor, x: Tensor) -> Tensor:
    """The gradient of `x`, from the gradient `dy` of `{}(x)`."""
    settings = nodes.pointwise(mode=mode, compute_type=_compute_type(dy.dtype))
    return _backward(g, settings, dy, x)


def _leaky(mode: cudnnPointwiseMode_t, x: Tensor, slope: float) -> Node:
    compute = _compute_type(x.dtype)
    return nodes.pointwise(mode=mode, compute_type=compute, relu_lower_clip_slope=slope)


def leaky_relu(g: Graph, x: Tensor, *, slope: float = 0.01) -> Tensor:
    """`x` where it is positive, and `slope * x` elsewhere."""
    return _apply(g, _leaky(CUDNN_POINTWISE_RELU_FWD, x, slope), x, x.dtype)


def leaky_relu_backward(
    g: Graph, dy: Tensor, x: Tensor, *, slope: float = 0.01
) -> Tensor:
    """The gradient of `x`, from the gradient `dy` of `leaky_relu(x)`."""
    return _backward(g, _leaky(CUDNN_POINTWISE_RELU_BWD, dy, slope), dy, x)


def _exponential(mode: cudnnPointwiseMode_t, x: Tensor, alpha: float) -> Node:
    compute = _compute_type(x.dtype)
    return nodes.pointwise(mode=mode, compute_type=compute, elu_alpha=alpha)


def elu(g: Graph, x: Tensor, *, alpha: float = 1.0) -> Tensor:
    """`x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere."""
    return _apply(g, _exponential(CUDNN_POINTWISE_ELU_FWD, x, alpha), x, x.dtype)


def elu_backward(g: Graph, dy: Tensor, x: Tensor, *, alpha: float = 1.0) -> Tensor:
    """The gradient of `x`, from the gradient `dy` of `elu(x)`."""
    return _backward(g, _exponential(CUDNN_POINTWISE_ELU_BWD, dy, alpha), dy, x)


def _softened(mode: cudnnPointwiseMode_t, x: Tensor, beta: float) -> Node:
    compute = _compute_type(x.dtype)
    return nodes.pointwise(mode=mode, compute_type=compute, softplus_beta=beta)


def softplus(g: Graph, x: Tensor, *, beta: float = 1.0) -> Tensor:
    """`log(1 + exp(beta * x)) / beta` for each element."""
    return _apply(g, _softened(CUDNN_POINTWISE_SOFTPLUS_FWD, x, beta), x, x.dtype)


def softplus_backward(g: Graph, dy: Tensor, x: Tensor, *, beta: float = 1.0) -> Tensor:
    """The gradient of `x`, from the gradient `dy` of `softplus(x)`."""
    return _backward(g, _softened(CUDNN_POINTWISE_SOFTPLUS_BWD, dy, beta), dy, x)


def _gated(mode: cudnnPointwiseMode_t, x: Tensor, beta: float) -> Node:
    compute = _compute_type(x.dtype)
    return nodes.pointwise(mode=mode, compute_type=compute, swish_beta=beta)


def swish(g: Graph, x: Tensor, *, beta: float = 1.0) -> Tensor:
    """`x * sigmoid(beta * x)` for each element. By default, this is SiLU."""
    return _apply(g, _gated(CUDNN_POINTWISE_SWISH_FWD, x, beta), x, x.dtype)


def swish_backward(g: Graph, dy: Tensor, x: Tensor, *, beta: float = 1.0) -> Tensor:
    """The gradient of `x`, from the gradient `dy` of `swish(x)`."""
    return _backward(g, _gated(CUDNN_POINTWISE_SWISH_BWD, dy, beta), dy, x)
