"""The tensors of a graph, which have a shape and a type but no memory."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..checked._library import _BITS
from ._terms import DATA_TYPES, DataType

ALIGNMENT = 16  # What the fastest engines need.
MAX_RANK = 8
TYPE_NAMES = {each: name for name, each in DATA_TYPES.items()}


@dataclass(frozen=True, eq=False, repr=False)
class Tensor:
    """An input of a graph, or a result of an operation. Strides count elements."""

    uid: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: DataType
    alignment: int
    _owner: object
    _is_input: bool = False

    def __post_init__(self) -> None:
        if not 1 <= len(self.shape) <= MAX_RANK:
            raise ValueError(f"a shape needs 1 to {MAX_RANK} axes, not {self.shape}")
        if self.dtype not in _BITS:
            raise ValueError(f"the size of {type_name(self.dtype)} is not known")
        if max(math.prod(self.shape), self.nbytes) >= 1 << 63:
            raise ValueError(f"a tensor of shape {self.shape} is too large")
        if self.alignment.bit_count() != 1:
            problem = f"is {self.alignment}, and must be a power of two"
            raise ValueError(f"alignment {problem}")

    @property
    def nbytes(self) -> int:
        """From its first element to the end of its last."""
        axes = zip(self.shape, self.strides, strict=True)
        elements = 1 + sum((length - 1) * stride for length, stride in axes)
        return (elements * _BITS[self.dtype] + 7) // 8

    def __repr__(self) -> str:
        return f"<Tensor {self.uid}: {type_name(self.dtype)} {self.shape}>"


def packed(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def type_name(dtype: DataType) -> str:
    return TYPE_NAMES.get(dtype) or repr(dtype)


def data_type(value: object) -> DataType:
    """From the enum, from a name, or from a type of PyTorch, NumPy or JAX."""
    if isinstance(value, DataType):
        return value
    name = getattr(value, "__name__", None) or str(value).removeprefix("torch.")
    if name not in DATA_TYPES:
        known = f"a {DataType.__name__} or one of {', '.join(DATA_TYPES)}"
        raise ValueError(f"dtype is {name}, and must be {known}")
    return DATA_TYPES[name]
