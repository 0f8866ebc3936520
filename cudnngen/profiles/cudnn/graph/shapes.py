"""Shapes and strides."""


def _count(shape: list[int]) -> int:
    count = 1
    for length in shape:
        count *= length
    return count


def _packed(shape: list[int]) -> list[int]:
    """Strides with the last axis fastest."""
    strides = [1] * len(shape)
    for axis in range(len(shape)):
        strides[axis] = _count(shape[axis + 1 :])
    return strides


def _is_inside(x: Tensor, axis: int, other: int) -> bool:
    """Whether `axis` runs faster in memory than `other`."""
    if x.strides[axis] != x.strides[other]:
        return x.strides[axis] < x.strides[other]
    # An axis of length 1 has the stride of the next one out.
    if (x.shape[axis] == 1) != (x.shape[other] == 1):
        return x.shape[axis] == 1
    return axis > other


def _ordered_like(shape: list[int], x: Tensor) -> list[int]:
    """Packed strides, with the axes in the order that those of `x` have in memory."""
    room = 9223372036854775807  # Not every language has larger integers.
    for length in shape:
        room //= max(length, 1)
    require(room > 0, f"a tensor of shape {shape} is too large")
    strides = [1] * len(shape)
    for axis in range(len(shape)):
        for other in range(len(shape)):
            if _is_inside(x, other, axis):
                strides[axis] *= shape[other]
    return strides


def _padded(shape: list[int], rank: int) -> list[int]:
    return [1] * (rank - len(shape)) + shape


def _can_broadcast(a: list[int], b: list[int]) -> bool:
    fits = True
    for back in range(1, min(len(a), len(b)) + 1):
        if a[-back] != b[-back] and a[-back] != 1 and b[-back] != 1:
            fits = False
    return fits


def _broadcast(a: list[int], b: list[int]) -> list[int]:
    require(_can_broadcast(a, b), f"cannot broadcast {a} with {b}")
    shape = _padded(a, len(b))
    for back in range(1, len(b) + 1):
        shape[-back] = max(shape[-back], b[-back])
    return shape


def _with_rank(g: Graph, x: Tensor, rank: int) -> Tensor:
    """With axes of length 1 in front: cuDNN wants an operation's ranks to agree."""
    if len(x.shape) >= rank:
        return x
    extent = 1
    for axis in range(len(x.shape)):
        extent = max(extent, x.shape[axis] * x.strides[axis])
    strides = [extent] * (rank - len(x.shape)) + x.strides
    return g.view(x, _padded(x.shape, rank), strides)


def _axis(axis: int, shape: list[int]) -> int:
    """Counted from the front."""
    rank = len(shape)
    require(-rank <= axis < rank, f"shape {shape} has no axis {axis}")
    return axis % rank


def _require_sizes(name: str, sizes: list[int], least: int) -> None:
    for size in sizes:
        require(size >= least, f"{name} is {sizes}, but each must be at least {least}")
        require(size < 2147483648, f"{name} is {sizes}, which is too large")


def _given_result(
    g: Graph,
    name: str,
    shape: list[int],
    strides: list[int] | None,
    dtype: cudnnDataType_t,
) -> Tensor:
    """A result as its caller describes it. Operations with no recipe use this too."""
    require(0 < len(shape) <= 8, f"{name} has shape {shape}, but needs 1 to 8 axes")
    _require_sizes("the shape", shape, 1)
    if strides is None:
        return g.result(shape, _packed(shape), dtype)
    require(len(strides) == len(shape), f"strides {strides} do not fit shape {shape}")
    for stride in strides:
        require(stride > 0, f"{name} has strides {strides}, but each must be positive")
    return g.result(shape, strides, dtype)
