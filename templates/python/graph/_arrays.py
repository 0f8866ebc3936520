"""Checks the arrays of a run against the tensors of its plan."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..checked import _dlpack, _memory
from . import _gpu, _pytorch, _terms
from ._tensor import ALIGNMENT, TYPE_NAMES, Tensor, packed, type_name

# From the checked layer's names for elements to those of NumPy and PyTorch.
PLAIN_NAMES = {
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{"bf16": "bfloat16", "bool8": "bool", "f8e4m3": "float8_e4m3fn"},
    **{"f8e5m2": "float8_e5m2", "f8e8m0": "float8_e8m0fnu"},
}


class Array(NamedTuple):
    start: int
    dtype: str
    bits: int
    shape: tuple[int, ...]
    strides: tuple[float, ...]  # In elements. NumPy allows some that are not whole.
    read_only: bool


class Slot:
    """The place of one array in a run."""

    def __init__(self, name: str, tensor: Tensor | None, is_written: bool) -> None:
        self.name, self.tensor, self.is_written = name, tensor, is_written
        self.alignment = tensor.alignment if tensor else ALIGNMENT

    def address(self, value: Any, device: int, stream: int) -> int:
        """Check a value in full. An address is trusted to have the right layout."""
        if type(value) is int:
            return self.aligned(_memory.in_range(value, self.name))
        if value is None:
            raise ValueError(f"{self.name} is missing")
        array = read(value, self.name, stream)
        if self.is_written and array.read_only:
            raise ValueError(f"{self.name} is read-only")
        if self.tensor and _memory.allocation(value):  # A buffer has only a size.
            self.check_room(array, self.tensor.nbytes)
        else:
            self.check(array)
        if (found := device_of(value, array, self.name)) not in (device, None):
            problem = f"is on device {found}, and the plan on device {device}"
            raise ValueError(f"{self.name} {problem}")
        return self.aligned(array.start)

    def check(self, array: Array) -> None:
        tensor = self.tensor
        assert tensor is not None
        if tensor.dtype not in TYPE_NAMES and array.dtype == "uint8":
            # No array holds such a type, so it comes as bytes.
            return self.check_room(array, tensor.nbytes)
        if array.dtype != (needed := type_name(tensor.dtype)):
            problem = f"holds {array.dtype}, and the plan needs {needed}"
            raise TypeError(f"{self.name} {problem}")
        if array.shape != tensor.shape:
            raise self.unlike(f"shape {array.shape}", tensor.shape)
        if not has_strides(array, tensor.strides):
            raise self.unlike(f"strides {array.strides}", tensor.strides)
        return None

    def check_room(self, array: Array, size: int) -> None:
        if (room := math.prod(array.shape) * array.bits // 8) < size:
            raise self.unlike(f"{room} bytes", size)
        if not has_strides(array, packed(array.shape)):
            raise self.unlike(f"strides {array.strides}", packed(array.shape))

    def aligned(self, start: int) -> int:
        if not start:
            raise ValueError(f"{self.name} is null")
        if start % self.alignment:
            problem = f"is at {start:#x}, which is not a multiple of {self.alignment}"
            raise ValueError(f"{self.name} {problem}")
        return start

    def unlike(self, found: str, needed: object) -> ValueError:
        return ValueError(f"{self.name} has {found}, and the plan needs {needed}")


class Workspace(Slot):
    def __init__(self, size: int) -> None:
        super().__init__("the workspace", None, is_written=True)
        self.size = size

    def check(self, array: Array) -> None:
        self.check_room(array, self.size)


def has_strides(array: Array, strides: Sequence[int]) -> bool:
    """The stride of an axis of length 1 is never used."""
    axes = zip(array.shape, array.strides, strides, strict=True)
    return all(length == 1 or found == needed for length, found, needed in axes)


def read(value: Any, name: str, stream: int | None) -> Array:
    """This also makes the stream wait for an array whose library names another."""
    if _pytorch.is_tensor(value):
        # Its own attributes are quicker than any protocol, and allow `requires_grad`.
        if not value.is_cuda:
            raise _memory.not_device_memory(value, name)
        shape, strides, dtype = layout_of(value)
        bits = 8 * value.element_size()
        return Array(value.data_ptr(), dtype, bits, shape, strides, read_only=False)
    on = None if stream is None else _terms.Stream(stream)
    start, (element, bits), _, read_only, axes = _memory.facts_of(value, name, on)
    dtype, shape = PLAIN_NAMES.get(element, element), tuple(axes[0])
    return Array(start, dtype, bits, shape, in_elements(*axes), read_only)


def in_elements(
    shape: Sequence[int], strides: Sequence[int] | None, item: int
) -> tuple[Any, ...]:
    if strides is None:
        return packed(shape)
    return tuple(each / item if each % item else each // item for each in strides)


def device_of(value: Any, array: Array, name: str) -> int | None:
    """None for managed memory, which every device can use."""
    if _pytorch.is_tensor(value):
        return int(value.get_device())
    if hasattr(value, "__dlpack_device__"):
        kind, device = value.__dlpack_device__()
        if kind in _dlpack.GPU_MEMORY:
            return int(device) if kind == _dlpack.CUDA else None
    if (found := _gpu.device_of(array.start)) is None:
        raise TypeError(f"{name} is at {array.start:#x}, which is not device memory")
    return found


def layout_of(like: Any) -> tuple[tuple[int, ...], tuple[Any, ...], str]:
    """The shape, strides and type of an array, which may be on the host."""
    if _pytorch.is_tensor(like):
        return tuple(like.shape), like.stride(), str(like.dtype).removeprefix("torch.")
    if hasattr(like, "__array_interface__"):
        strides = in_elements(like.shape, like.strides, like.itemsize)
        return like.shape, strides, str(like.dtype)
    array = read(like, "like", None)
    return array.shape, array.strides, array.dtype
