"""Refusals that the recipes of attention and the norms share."""


def _check_shape(name: str, x: Tensor, shape: list[int]) -> None:
    require(x.shape == shape, f"{name} must have shape {shape}, not {x.shape}")


def _check_type(name: str, x: Tensor, dtype: cudnnDataType_t) -> None:
    require(x.dtype == dtype, f"{name} must hold {dtype}, not {x.dtype}")


def _check_floating(name: str, x: Tensor) -> None:
    require(
        x.dtype in (CUDNN_DATA_FLOAT, CUDNN_DATA_HALF, CUDNN_DATA_BFLOAT16),
        f"{name} must hold float32, float16 or bfloat16, not {x.dtype}",
    )


def _check_packed(name: str, x: Tensor) -> None:
    require(
        _has_strides(x, _packed(x.shape)),
        f"{name} must be packed, with strides {_packed(x.shape)}, not {x.strides}",
    )


def _check_statistic(name: str, x: Tensor, shape: list[int]) -> None:
    _check_shape(name, x, shape)
    _check_type(name, x, CUDNN_DATA_FLOAT)
    _check_packed(name, x)


def _check_distinct(tensors: list[Tensor]) -> None:
    """cuDNN can lose an address if one tensor has two parts in a fused kernel."""
    for later in range(len(tensors)):
        for earlier in range(later):
            require(
                tensors[earlier].uid != tensors[later].uid,
                "one tensor is given twice; make an input for each use of its array",
            )


def _has_strides(x: Tensor, strides: list[int]) -> bool:
    """The stride of an axis of length 1 means nothing."""
    for axis in range(len(strides)):
        if x.shape[axis] != 1 and x.strides[axis] != strides[axis]:
            return False
    return True
