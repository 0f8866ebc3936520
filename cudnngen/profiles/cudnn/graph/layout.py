"""The same elements under another shape. For an input, these cost nothing."""


def _is_packed(x: Tensor) -> bool:
    strides = _packed(x.shape)
    packed = True
    for axis in range(len(x.shape)):
        if x.shape[axis] > 1 and x.strides[axis] != strides[axis]:
            packed = False
    return packed


def _described(g: Graph, x: Tensor, shape: list[int], strides: list[int]) -> Tensor:
    """A result has no memory to view, so cuDNN must be told of the change."""
    if x.is_input:
        return g.view(x, shape, strides)
    g.narrow(x)
    y = g.result(shape, strides, x.dtype)
    g.emit(nodes.operation_reshape(x=x, y=y))
    return y


def reshape(g: Graph, x: Tensor, shape: list[int]) -> Tensor:
    """The same elements in another shape. `x` must be packed row by row."""
    _require_sizes("the shape", shape, 1)
    remaining = _count(x.shape)
    for length in shape:
        remaining = remaining // length if remaining % length == 0 else 0
    require(len(shape) > 0 and remaining == 1, f"cannot reshape {x.shape} to {shape}")
    require(_is_packed(x), f"cannot reshape {x.shape} with strides {x.strides}")
    return _described(g, x, shape, _packed(shape))


def permute(g: Graph, x: Tensor, axes: list[int]) -> Tensor:
    """`x` with its axes in another order: axis `i` of the result is `axes[i]`."""
    order: list[int] = []
    shape: list[int] = []
    strides: list[int] = []
    for given in axes:
        axis = _axis(given, x.shape)
        require(axis not in order, f"{axes} is not an order of the axes of {x.shape}")
        order += [axis]
        shape += [x.shape[axis]]
        strides += [x.strides[axis]]
    is_whole = len(order) == len(x.shape)
    require(is_whole, f"{axes} is not an order of the axes of {x.shape}")
    return _described(g, x, shape, strides)


def transpose(g: Graph, x: Tensor) -> Tensor:
    """`x` with its last two axes exchanged."""
    rank = len(x.shape)
    require(rank >= 2, f"cannot transpose {x.shape}")
    order: list[int] = []
    for axis in range(rank - 2):
        order += [axis]
    return permute(g, x, order + [rank - 1, rank - 2])
