"""Convolutions. Data is [N, C, ...] and a filter [K, C / groups, ...], in any order."""


def _for_each_axis(name: str, sizes: list[int], axes: int, least: int) -> list[int]:
    """One number serves for all the spatial axes."""
    fits = len(sizes) == 1 or len(sizes) == axes
    require(fits, f"{name} is {sizes}, but the data has {axes} spatial axes")
    _require_sizes(name, sizes, least)
    return sizes * axes if len(sizes) == 1 else sizes


def _spatial_axes(shape: list[int]) -> int:
    require(3 <= len(shape) <= 5, f"shape {shape} must have 1 to 3 axes after N and C")
    return len(shape) - 2


def _places(
    x: list[int],
    window: list[int],
    padding: list[int],
    stride: list[int],
    dilation: list[int],
) -> list[int]:
    """How many places a window has along each spatial axis of `x`."""
    counts: list[int] = []
    for axis in range(len(window)):
        reach = (window[axis] - 1) * dilation[axis] + 1
        room = x[axis + 2] + 2 * padding[axis] - reach
        require(room >= 0, f"a window of {window} does not fit in {x}")
        counts += [room // stride[axis] + 1]
    return counts


def _convolved(
    x: list[int],
    w: list[int],
    padding: list[int],
    stride: list[int],
    dilation: list[int],
    groups: int,
) -> list[int]:
    """The shape of a convolution's result."""
    axes = _spatial_axes(x)
    require(groups > 0, f"groups is {groups}, but must be at least 1")
    fits = len(w) == len(x) and w[0] % groups == 0 and x[1] % groups == 0
    fits = fits and x[1] // groups == w[1]
    require(fits, f"cannot convolve {x} with the filter {w} when groups is {groups}")
    return [x[0], w[0]] + _places(
        x,
        w[2:],
        _for_each_axis("padding", padding, axes, 0),
        _for_each_axis("stride", stride, axes, 1),
        _for_each_axis("dilation", dilation, axes, 1),
    )


def _sliding(
    x: Tensor, padding: list[int], stride: list[int], dilation: list[int]
) -> Node:
    # It would need its factors as doubles, and with floats it returns nonsense.
    require(x.dtype != CUDNN_DATA_DOUBLE, f"cannot convolve {x.dtype}")
    axes = len(x.shape) - 2
    paddings = _for_each_axis("padding", padding, axes, 0)
    return nodes.convolution(
        compute_type=_accumulator(x.dtype),
        mode=CUDNN_CROSS_CORRELATION,
        spatial_dims=axes,
        strides=_for_each_axis("stride", stride, axes, 1),
        dilations=_for_each_axis("dilation", dilation, axes, 1),
        pre_paddings=paddings,
        post_paddings=paddings,
    )


def convolution(
    g: Graph,
    x: Tensor,
    w: Tensor,
    *,
    padding: list[int] = [0],
    stride: list[int] = [1],
    dilation: list[int] = [1],
    groups: int = 1,
) -> Tensor:
    """Slide the filters `w` over `x`, as a neural network does, without flipping them.

    `x` is [N, C, ...] and `w` is [K, C / groups, ...], with 1 to 3 more axes. The
    result has the memory order of `x`. Most fusions need channels last in memory.

    padding: The zeros on each side: one number, or one for each spatial axis.
    stride: The step between windows, given likewise.
    dilation: The step between the elements of a window, given likewise.
    groups: Into how many independent parts the channels are split.
    """
    shape = _convolved(x.shape, w.shape, padding, stride, dilation, groups)
    _factors(g, x, w)
    y = _product(g, shape, _ordered_like(shape, x), x)
    settings = _sliding(x, padding, stride, dilation)
    g.emit(
        nodes.operation_convolution_forward(
            x=x, w=w, y=y, convolution=settings, alpha=1.0, beta=0.0
        )
    )
    return y


def convolution_backward_data(
    g: Graph,
    dy: Tensor,
    w: Tensor,
    x_shape: list[int],
    *,
    padding: list[int] = [0],
    stride: list[int] = [1],
    dilation: list[int] = [1],
    groups: int = 1,
) -> Tensor:
    """The gradient of `x`, from the gradient `dy` of `convolution(x, w)`.

    This is also a transposed convolution. The options are those of `convolution`.
    """
    _require_sizes("the shape", x_shape, 1)
    _require_gradient(
        dy, _convolved(x_shape, w.shape, padding, stride, dilation, groups)
    )
    _factors(g, dy, w)
    dx = _product(g, x_shape, _ordered_like(x_shape, dy), dy)
    settings = _sliding(dy, padding, stride, dilation)
    g.emit(
        nodes.operation_convolution_backward_data(
            dy=dy, w=w, dx=dx, convolution=settings, alpha=1.0, beta=0.0
        )
    )
    return dx


def convolution_backward_filter(
    g: Graph,
    dy: Tensor,
    x: Tensor,
    w_shape: list[int],
    *,
    padding: list[int] = [0],
    stride: list[int] = [1],
    dilation: list[int] = [1],
    groups: int = 1,
) -> Tensor:
    """The gradient of `w`, from the gradient `dy` of `convolution(x, w)`.

    It has the memory order of `x`. The options are those of `convolution`.
    """
    _require_sizes("the shape", w_shape, 1)
    _require_gradient(
        dy, _convolved(x.shape, w_shape, padding, stride, dilation, groups)
    )
    _factors(g, dy, x)
    dw = _product(g, w_shape, _ordered_like(w_shape, x), x)
    settings = _sliding(x, padding, stride, dilation)
    g.emit(
        nodes.operation_convolution_backward_filter(
            x=x, dy=dy, dw=dw, convolution=settings, alpha=1.0, beta=0.0
        )
    )
    return dw


def _require_gradient(dy: Tensor, shape: list[int]) -> None:
    require(dy.shape == shape, f"dy has shape {dy.shape}, but the result has {shape}")
