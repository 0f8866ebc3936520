"""The same elements in other places.

An input is only described in another way, which costs nothing. A result has no memory
to describe, so it needs an operation, which few of cuDNN's engines take.
"""


def _is_packed(x: Tensor) -> bool:
    strides = _packed(x.shape)
    packed = True
    for axis in range(len(x.shape)):
        if x.shape[axis] > 1 and x.strides[axis] != strides[axis]:
            packed = False
    return packed


def _picked(values: list[int], order: list[int]) -> list[int]:
    picked: list[int] = []
    for axis in order:
        picked += [values[axis]]
    return picked


def _permuted_view(g: Graph, x: Tensor, order: list[int]) -> Tensor:
    return g.view(x, _picked(x.shape, order), _picked(x.strides, order))


def _rearranged(g: Graph, x: Tensor, shape: list[int], strides: list[int]) -> Tensor:
    """The result of an operation that only moves the elements of `x`."""
    g.narrow(x)
    return g.result(shape, strides, x.dtype)


def reshape(g: Graph, x: Tensor, shape: list[int]) -> Tensor:
    """The same elements in another shape. `x` must be packed row by row."""
    _require_sizes("the shape", shape, 1)
    remaining = _count(x.shape)
    for length in shape:
        remaining = remaining // length if remaining % length == 0 else 0
    require(len(shape) > 0 and remaining == 1, f"cannot reshape {x.shape} to {shape}")
    require(_is_packed(x), f"cannot reshape {x.shape} with strides {x.strides}")
    if x.is_input:
        return g.view(x, shape, _packed(shape))
    y = _rearranged(g, x, shape, _packed(shape))
    if has(CUDNN_RESHAPE_LOGICAL) and g.loaded_version() >= 92200:
        mode = CUDNN_RESHAPE_LOGICAL
        g.emit(nodes.operation_reshape(x=_port(g, x), y=_port(g, y), mode=mode))
    else:
        g.emit(nodes.operation_reshape(x=_port(g, x), y=_port(g, y)))
    return y


def permute(g: Graph, x: Tensor, axes: list[int]) -> Tensor:
    """`x` with its axes in another order: axis `i` of the result is `axes[i]`."""
    order: list[int] = []
    for given in axes:
        axis = _axis(given, x.shape)
        if axis not in order:
            order += [axis]
    is_order = len(order) == len(axes) == len(x.shape)
    require(is_order, f"{axes} is not an order of the axes of {x.shape}")
    if x.is_input:
        return _permuted_view(g, x, order)
    y = _rearranged(g, x, _picked(x.shape, order), _picked(x.strides, order))
    if (
        has(CUDNN_BACKEND_OPERATION_TRANSPOSE_DESCRIPTOR)
        and g.loaded_version() >= 92200
    ):
        added = max(3 - len(order), 0)
        padded = _first_axes(added)
        for axis in order:
            padded += [axis + added]
        g.emit(
            nodes.operation_transpose(x=_port(g, x), y=_port(g, y), permutation=padded)
        )
    else:
        g.emit(nodes.operation_reshape(x=_port(g, x), y=_port(g, y)))
    return y


def _first_axes(count: int) -> list[int]:
    axes: list[int] = []
    for axis in range(count):
        axes += [axis]
    return axes


def transpose(g: Graph, x: Tensor) -> Tensor:
    """`x` with its last two axes exchanged."""
    rank = len(x.shape)
    require(rank >= 2, f"cannot transpose {x.shape}")
    return permute(g, x, _first_axes(rank - 2) + [rank - 1, rank - 2])


def concatenate(g: Graph, inputs: list[Tensor], axis: int) -> Tensor:
    """The tensors, one after another along an axis."""
    require(len(inputs) > 0, "there is nothing to concatenate")
    first = inputs[0]
    along = _axis(axis, first.shape)
    shape = first.shape
    shape[along] = 0
    ports: list[Tensor] = []
    for x in inputs:
        fits = len(x.shape) == len(shape) and x.shape[:along] == shape[:along]
        fits = fits and x.shape[along + 1 :] == shape[along + 1 :]
        require(fits, f"cannot join {first.shape} and {x.shape} along axis {axis}")
        require(x.dtype == first.dtype, f"cannot join {first.dtype} and {x.dtype}")
        shape[along] += x.shape[along]
        g.narrow(x)
        ports += [_port(g, x)]
    y = g.result(shape, _ordered_like(shape, first), first.dtype)
    along += max(3 - len(shape), 0)
    g.emit(nodes.operation_concat(inputs=ports, output=_port(g, y), axis=along))
    return y
