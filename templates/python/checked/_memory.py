"""Device memory: an address, or an array that is checked against the call."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Protocol, TypeAlias

from . import _streams
from ._objects import Object, kind_of
from ._values import integer

LAST_ADDRESS = ctypes.c_size_t(-1).value
ON_HOST = ("__array__", "__array_interface__", "__buffer__", "__len__")

BYTES = ("u8", "i8")  # Storage for any data type.
FLOATS = ("f16", "bf16", "f32", "f64")
BFLOAT_STORAGE = ("u16", "i16")  # What libraries without bfloat16 keep it in.
ALIGNMENTS = {"f16": 2, "bf16": 2, "f32": 4, "i32": 4, "u32": 4, "f64": 8, "i64": 8}

# NumPy's type strings. It has no letter for bfloat16, which travels as two raw bytes.
TYPE_LETTERS = {"f": "f", "i": "i", "u": "u", "b": "bool", "c": "complex", "V": "raw"}
TYPE_STRINGS = {"<V2": "bf16", "|V2": "bf16", "|V1": "u8", "|S1": "u8"}


class DeviceArray(Protocol):
    @property
    def __cuda_array_interface__(self) -> Mapping[str, Any]: ...


class DLPackArray(Protocol):
    def __dlpack__(self, *args: Any, **kwargs: Any) -> Any: ...

    def __dlpack_device__(self) -> tuple[Any, int]: ...


DeviceMemory: TypeAlias = int | DeviceArray | DLPackArray

# Plain tuples, since they are made for every array of every call.
# The shape, the strides unless it is packed, and one element's size in their unit.
Axes: TypeAlias = tuple[Sequence[int], Sequence[int] | None, int]
# Address, element type, bytes from the address to the end, and whether it is read-only.
Facts: TypeAlias = tuple[int, tuple[str, int], int, bool, Axes]


def address(
    value: Any,
    name: str,
    *,
    layout: Object[Any] | None = None,
    size: int = 0,
    written: bool = False,
    nullable: bool = False,
    on: Object[Any] | ctypes.c_void_p | None = None,
) -> int | None:
    """Check an array against what the call will assume. An address is trusted.

    `on` is the stream that the call queues its work on, or the object that holds it.
    """
    # Not `__index__`, which would take a host array of one integer for an address.
    if type(value) is int:
        return in_range(value, name)
    if value is None and nullable:
        return None
    if layout is None and (whole := allocation(value)) and value._size >= size:
        return whole.value
    start, element, extent, read_only, _ = facts_of(value, name, on)
    if written and read_only:
        raise ValueError(f"{name} is read-only, and the call writes to it")
    if layout is not None:
        if (expected := layout._encoding()) != element[0]:
            check_storage(start, element, layout, expected, name)
        size = layout._bytes() or size
    if extent < size:
        raise ValueError(f"{name} has {extent} bytes, and the call uses {size}")
    # An empty array has no memory of its own, whatever address it gives.
    return in_range(start, name) if extent else 0


def allocation(value: Any) -> ctypes.c_void_p | None:
    """The address that an open buffer of any checked layer holds, as a short cut."""
    return value._pointer if hasattr(value, "_is_checked_buffer") else None


def in_range(start: Any, name: str) -> int:
    """`integer`, with a short cut for the commonest case."""
    if type(start) is int and 0 <= start <= LAST_ADDRESS:
        return start
    return integer(start, ctypes.c_size_t, name)


def facts_of(value: Any, name: str, on: Object[Any] | ctypes.c_void_p | None) -> Facts:
    try:
        interface = getattr(value, "__cuda_array_interface__", None)
    except KeyError:  # PyTorch, for a type that has no type string, such as fp8.
        interface = None
    if interface is None:
        return from_dlpack(value, name, on)
    return from_interface(value, interface, name, on)


def from_interface(
    value: Any, interface: Any, name: str, on: Object[Any] | ctypes.c_void_p | None
) -> Facts:
    """Read the CUDA Array Interface, and wait for the stream that it names."""
    try:
        start, read_only = interface["data"]
        shape, typestr = interface["shape"], interface["typestr"]
        element = element_of(typestr)
    except (KeyError, TypeError, ValueError) as error:
        problem = f"{name} has a malformed __cuda_array_interface__: {error!r}"
        raise TypeError(problem) from None
    if element is None:
        problem = "is big-endian" if typestr[:1] == ">" else "does not hold numbers"
        raise TypeError(f"{name} {problem}: its type is {typestr!r}")
    if interface.get("mask") is not None:
        raise TypeError(f"{name} is a masked array, and the call would ignore the mask")
    axes = shape, interface.get("strides"), element[1] // 8
    extent = extent_of(*axes, name)
    if (producer := interface.get("stream")) is not None:
        _streams.wait_for(producer, on, name)
    elif read_only and "stream" not in interface and hasattr(value, "__dlpack__"):
        # JAX names no stream here, though it may still be computing the array.
        from_dlpack(value, name, on)
    return start, element, extent, read_only, axes


def from_dlpack(
    value: Any, name: str, on: Object[Any] | ctypes.c_void_p | None
) -> Facts:
    """Read a DLPack array, whose own library makes the call's stream wait for it."""
    if not (hasattr(value, "__dlpack__") and hasattr(value, "__dlpack_device__")):
        raise not_device_memory(value, name)
    from . import _dlpack

    if not _dlpack.is_on_gpu(value, name):
        raise not_device_memory(value, name)
    consumer = _streams.stream_of(on)
    # PyTorch refuses the per-thread stream, which waits for the legacy one anyway.
    is_default = consumer is None or consumer in _streams.DEFAULTS
    array = _dlpack.read(value, name, _streams.LEGACY if is_default else consumer)
    if consumer is None:
        _streams.wait_for(_streams.LEGACY, None, name)
    axes = array.shape, array.bit_strides, array.bits
    extent = (extent_of(*axes, name) + 7) // 8
    return array.start, (array.element, array.bits), extent, array.read_only, axes


def not_device_memory(value: object, name: str) -> TypeError:
    on_host = any(hasattr(value, each) for each in ON_HOST)
    return TypeError(
        f"{name} must be device memory (an address, or a CUDA array with "
        "__cuda_array_interface__ or __dlpack__), "
        f"not {'a host ' * on_host}{kind_of(value)}"
    )


@cache
def element_of(typestr: str) -> tuple[str, int] | None:
    """The name and bits of a type of NumPy's, or None if a GPU cannot read it."""
    order, letter, digits = typestr[:1], typestr[1:2], typestr[2:]
    if not digits.isdecimal() or (order == ">" and digits != "1"):
        return None
    bits = 8 * int(digits)
    if typestr in TYPE_STRINGS:
        return TYPE_STRINGS[typestr], bits
    return (f"{TYPE_LETTERS[letter]}{bits}", bits) if letter in TYPE_LETTERS else None


def extent_of(
    shape: Sequence[int], strides: Sequence[int] | None, item: int, name: str
) -> int:
    """From the first element to the end of the farthest, in the unit of `item`."""
    if strides is None or 0 in shape:
        return item * math.prod(shape)
    if len(strides) != len(shape):
        raise TypeError(f"{name} has {len(shape)} axes and {len(strides)} strides")
    extent = item
    for length, stride in zip(shape, strides, strict=True):
        # Through DLPack, CuPy gives a negative stride as a huge positive one.
        if not 0 <= stride < 1 << 56 and length > 1:
            raise ValueError(f"{name} has a negative stride: pass a copy of it")
        extent += (length - 1) * stride
    return extent


def check_storage(
    start: int,
    element: tuple[str, int],
    layout: Object[Any],
    expected: str | None,
    name: str,
) -> None:
    """Refuse an array of another type than its descriptor's, unless it is storage."""
    held, bits = element
    if held in BYTES or (expected == "bf16" and held in BFLOAT_STORAGE):
        if start and start % ALIGNMENTS.get(expected or "", 1):
            raise ValueError(f"{name} is at {start:#x}, misaligned for {expected}")
    elif expected is not None:
        raise TypeError(f"{name} holds {held}, but its descriptor says {expected}")
    elif (width := layout._bits()) is not None:
        # Of fp8, INT8x4 and the like, only the width is known.
        said = f"another type, of {width} bits"
        if held in FLOATS or bits != width:
            raise TypeError(f"{name} holds {held}, but its descriptor says {said}")
