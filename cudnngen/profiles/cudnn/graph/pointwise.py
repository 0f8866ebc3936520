"""Operations on each element. A new mode needs one row in one of these tables."""


def _compute_type(dtype: cudnnDataType_t) -> cudnnDataType_t:
    """The type of arithmetic on such data, and of results that are not outputs."""
    # cuDNN has no pointwise arithmetic on integers, and must not round wide types.
    if dtype in (CUDNN_DATA_DOUBLE, CUDNN_DATA_INT64):
        return dtype
    return CUDNN_DATA_FLOAT


def _is_integer(dtype: cudnnDataType_t) -> bool:
    return dtype in (
        CUDNN_DATA_INT8,
        CUDNN_DATA_UINT8,
        CUDNN_DATA_INT32,
        CUDNN_DATA_INT64,
    )


def _like(g: Graph, x: Tensor, dtype: cudnnDataType_t) -> Tensor:
    """A result with the shape and the memory order of `x`."""
    return _result(g, x.shape, _ordered_like(x.shape, x), dtype)


def _result(
    g: Graph, shape: list[int], strides: list[int], dtype: cudnnDataType_t
) -> Tensor:
    if dtype == CUDNN_DATA_BOOLEAN:
        return g.result(shape, strides, dtype)
    return g.result(shape, strides, dtype, _compute_type(dtype))


def _leader(a: Operand, b: Operand) -> Tensor:
    """The operand that gives a result its memory order: the larger, or the first."""
    if isinstance(a, Tensor):
        if isinstance(b, Tensor) and _count(b.shape) > _count(a.shape):
            return b
        return a
    require(
        isinstance(b, Tensor), "both operands are numbers, and one must be a tensor"
    )
    return b


def _shape_of(x: Operand) -> list[int]:
    return x.shape if isinstance(x, Tensor) else [1]


def _type_rank(x: Operand) -> int:
    if not isinstance(x, Tensor):
        return 0
    if x.dtype == CUDNN_DATA_BOOLEAN:
        return 1
    return 2 if _is_integer(x.dtype) else 3


def _common_type(a: Operand, b: Operand) -> cudnnDataType_t:
    """Floating point wins over integers, and those over truth. Else the leader wins."""
    if isinstance(a, Tensor) and _type_rank(a) > _type_rank(b):
        return a.dtype
    if isinstance(b, Tensor) and _type_rank(b) > _type_rank(a):
        return b.dtype
    return _leader(a, b).dtype


def _operand(
    g: Graph, x: Operand, shape: list[int], compute: cudnnDataType_t
) -> Tensor:
    """As the operation must be given it, to be broadcast to `shape`."""
    rank = max(len(shape), 3)
    if not isinstance(x, Tensor):
        return g.scalar(x, rank, compute)
    padded = _with_rank(g, x, rank)
    if len(padded.shape) > max(len(x.shape), 3):
        is_free = x.is_input or _count(x.shape) == 1
        require(is_free, f"only an input can be broadcast from {x.shape} to {shape}")
    return padded


def _require_sound(g: Graph, x: Operand, shape: list[int], leader: Tensor) -> None:
    """Over batches of matrices, cuDNN misreads a vector, except after a matmul."""
    own = _padded(_shape_of(x), 3)
    if len(shape) == 3 and shape[0] > 1 and own != shape and _count(own) > 1:
        is_vector = _count(own) == max(own[0], max(own[1], own[2]))
        is_shared = own[0] == 1
        # A result may be computed from a vector, which is then read for each batch.
        may_hide_vector = is_shared and isinstance(x, Tensor) and not x.is_input
        is_product = g.comes_from(leader, CUDNN_BACKEND_OPERATION_MATMUL_DESCRIPTOR)
        follows_matmul = is_product and leader.shape == shape and is_shared
        require(
            follows_matmul or not (is_vector or may_hide_vector),
            f"cuDNN cannot broadcast {_shape_of(x)} to {shape}: reshape to two axes",
        )


def _port(g: Graph, x: Tensor) -> Tensor:
    """Two operations must agree on the rank of what they share, and matmul needs 3."""
    return _with_rank(g, x, 3)


def _apply(g: Graph, settings: Node, x: Tensor, dtype: cudnnDataType_t) -> Tensor:
    y = _like(g, x, dtype)
    g.emit(nodes.operation_pointwise(pointwise=settings, x=_port(g, x), y=_port(g, y)))
    return y


def _combine(
    g: Graph,
    mode: cudnnPointwiseMode_t,
    a: Operand,
    b: Operand,
    compute: cudnnDataType_t,
    dtype: cudnnDataType_t,
) -> Tensor:
    shape = _broadcast(_shape_of(a), _shape_of(b))
    rank = len(shape)
    leader = _with_rank(g, _leader(a, b), rank)
    _require_sound(g, a, shape, leader)
    _require_sound(g, b, shape, leader)
    strides = _ordered_like(shape, leader)
    first = _operand(g, a, shape, compute)
    second = _operand(g, b, shape, compute)
    y = _result(g, shape, strides, dtype)
    settings = nodes.pointwise(mode=mode, compute_type=compute)
    g.emit(
        nodes.operation_pointwise(pointwise=settings, x=first, b=second, y=_port(g, y))
    )
    return y


@methods(
    add=(CUDNN_POINTWISE_ADD, "a + b"),
    add_square=(CUDNN_POINTWISE_ADD_SQUARE, "a + b * b"),
    subtract=(CUDNN_POINTWISE_SUB, "a - b"),
    multiply=(CUDNN_POINTWISE_MUL, "a * b"),
    divide=(CUDNN_POINTWISE_DIV, "a / b"),
    fmod=(CUDNN_POINTWISE_MOD, "a - b * trunc(a / b)"),
    remainder=(CUDNN_POINTWISE_FLOOR_MOD, "a - b * floor(a / b)"),
    power=(CUDNN_POINTWISE_POW, "pow(a, b)"),
    maximum=(CUDNN_POINTWISE_MAX, "max(a, b)"),
    minimum=(CUDNN_POINTWISE_MIN, "min(a, b)"),
    atan2=(CUDNN_POINTWISE_ATAN2, "atan2(a, b)"),
)
def _binary(g: Graph, mode: cudnnPointwiseMode_t, a: Operand, b: Operand) -> Tensor:
    """`{}` for each element, with broadcasting. One operand may be a number."""
    dtype = _common_type(a, b)
    return _combine(g, mode, a, b, _compute_type(dtype), dtype)


@methods(
    equal=(CUDNN_POINTWISE_CMP_EQ, "a == b"),
    not_equal=(CUDNN_POINTWISE_CMP_NEQ, "a != b"),
    greater=(CUDNN_POINTWISE_CMP_GT, "a > b"),
    greater_equal=(CUDNN_POINTWISE_CMP_GE, "a >= b"),
    less=(CUDNN_POINTWISE_CMP_LT, "a < b"),
    less_equal=(CUDNN_POINTWISE_CMP_LE, "a <= b"),
)
def _compare(g: Graph, mode: cudnnPointwiseMode_t, a: Operand, b: Operand) -> Tensor:
    """Whether `{}` for each element, with broadcasting. One may be a number."""
    compute = _compute_type(_common_type(a, b))
    return _combine(g, mode, a, b, compute, CUDNN_DATA_BOOLEAN)


@methods(
    abs=(CUDNN_POINTWISE_ABS, "The magnitude"),
    ceil=(CUDNN_POINTWISE_CEIL, "The ceiling"),
    floor=(CUDNN_POINTWISE_FLOOR, "The floor"),
    negative=(CUDNN_POINTWISE_NEG, "The negative"),
    reciprocal=(CUDNN_POINTWISE_RECIPROCAL, "The reciprocal"),
    sqrt=(CUDNN_POINTWISE_SQRT, "The square root"),
    rsqrt=(CUDNN_POINTWISE_RSQRT, "The reciprocal of the square root"),
    exp=(CUDNN_POINTWISE_EXP, "The exponential"),
    log=(CUDNN_POINTWISE_LOG, "The natural logarithm"),
    sin=(CUDNN_POINTWISE_SIN, "The sine"),
    cos=(CUDNN_POINTWISE_COS, "The cosine"),
    tan=(CUDNN_POINTWISE_TAN, "The tangent"),
    erf=(CUDNN_POINTWISE_ERF, "The error function"),
    identity=(CUDNN_POINTWISE_IDENTITY, "A copy"),
    relu=(CUDNN_POINTWISE_RELU_FWD, "The ReLU"),
    tanh=(CUDNN_POINTWISE_TANH_FWD, "The hyperbolic tangent"),
    sigmoid=(CUDNN_POINTWISE_SIGMOID_FWD, "The sigmoid"),
    gelu=(CUDNN_POINTWISE_GELU_FWD, "The exact GELU"),
    gelu_tanh=(CUDNN_POINTWISE_GELU_APPROX_TANH_FWD, "The GELU, by way of tanh,"),
)
def _unary(g: Graph, mode: cudnnPointwiseMode_t, x: Tensor) -> Tensor:
    """{} of each element."""
    settings = nodes.pointwise(mode=mode, compute_type=_compute_type(x.dtype))
    return _apply(g, settings, x, x.dtype)


@methods(
    logical_and=(CUDNN_POINTWISE_LOGICAL_AND, "both"),
    logical_or=(CUDNN_POINTWISE_LOGICAL_OR, "either"),
)
def _logical(g: Graph, mode: cudnnPointwiseMode_t, a: Tensor, b: Tensor) -> Tensor:
    """Whether {} of two truth values holds, for each element, with broadcasting."""
    _require_truth("a", a)
    _require_truth("b", b)
    return _combine(g, mode, a, b, CUDNN_DATA_BOOLEAN, CUDNN_DATA_BOOLEAN)


def _require_truth(name: str, x: Tensor) -> None:
    is_truth = x.dtype == CUDNN_DATA_BOOLEAN
    require(is_truth, f"{name} holds {x.dtype}, but must be the result of a comparison")


def logical_not(g: Graph, x: Tensor) -> Tensor:
    """The opposite of each truth value."""
    _require_truth("x", x)
    settings = nodes.pointwise(mode=CUDNN_POINTWISE_LOGICAL_NOT, compute_type=x.dtype)
    return _apply(g, settings, x, x.dtype)


def select(g: Graph, condition: Tensor, a: Operand, b: Operand) -> Tensor:
    """`a` where the condition holds and `b` elsewhere, with broadcasting.

    One of the two may be a number.
    """
    _require_truth("the condition", condition)
    shape = _broadcast(condition.shape, _broadcast(_shape_of(a), _shape_of(b)))
    rank = len(shape)
    dtype = _common_type(a, b)
    compute = _compute_type(dtype)
    leader = _with_rank(g, _leader(_leader(a, b), condition), rank)
    _require_sound(g, condition, shape, leader)
    _require_sound(g, a, shape, leader)
    _require_sound(g, b, shape, leader)
    first = _operand(g, a, shape, compute)
    second = _operand(g, b, shape, compute)
    y = _result(g, shape, _ordered_like(shape, leader), dtype)
    settings = nodes.pointwise(mode=CUDNN_POINTWISE_BINARY_SELECT, compute_type=compute)
    t = _operand(g, condition, shape, compute)
    g.emit(
        nodes.operation_pointwise(
            pointwise=settings, x=first, b=second, t=t, y=_port(g, y)
        )
    )
    return y


def indices(g: Graph, x: Tensor, axis: int) -> Tensor:
    """The position of each element along an axis, as 32-bit integers."""
    settings = nodes.pointwise(
        mode=CUDNN_POINTWISE_GEN_INDEX,
        compute_type=CUDNN_DATA_FLOAT,
        axis=_axis(axis, x.shape) + max(3 - len(x.shape), 0),
    )
    return _apply(g, settings, x, CUDNN_DATA_INT32)


def cast(g: Graph, x: Tensor, dtype: cudnnDataType_t) -> Tensor:
    """Each element, rounded to another type."""
    compute = _compute_type(x.dtype)
    settings = nodes.pointwise(mode=CUDNN_POINTWISE_IDENTITY, compute_type=compute)
    y = _apply(g, settings, x, dtype)
    g.narrow(y)
    return y


def constant(g: Graph, value: float, rank: int, dtype: cudnnDataType_t) -> Tensor:
    """A number that the plan stores, for an operation that takes only tensors."""
    require(0 < rank <= 8, f"the rank is {rank}, but must be from 1 to 8")
    return g.scalar(value, rank, dtype)
