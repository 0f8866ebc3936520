"""Device memory: an address, or an array that can vouch for one."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Mapping
from typing import Any, Protocol, TypeAlias

from ._objects import Object, kind_of
from ._values import integer

FLOATS = {"f2": "f16", "f4": "f32", "f8": "f64"}
ON_HOST = ("__array__", "__array_interface__", "__buffer__", "__len__")


class DeviceArray(Protocol):
    @property
    def __cuda_array_interface__(self) -> Mapping[str, Any]: ...


DeviceMemory: TypeAlias = int | DeviceArray


def address(
    value: Any,
    name: str,
    *,
    layout: Object[Any] | None = None,
    size: int = 0,
    written: bool = False,
    nullable: bool = False,
) -> int | None:
    """An array is held against what the call will assume. An address is trusted."""
    # Not `__index__`, which would take a host array of one integer for an address.
    if type(value) is int:
        return integer(value, ctypes.c_size_t, name)
    if value is None and nullable:
        return None
    interface = getattr(value, "__cuda_array_interface__", None)
    if interface is None:
        on_host = any(hasattr(value, each) for each in ON_HOST)
        raise TypeError(
            f"{name} must be device memory (an address, or an object with "
            f"__cuda_array_interface__), not {'a host ' * on_host}{kind_of(value)}"
        )
    start, read_only = interface["data"]
    if written and read_only:
        raise ValueError(f"{name} is read-only, and the call writes to it")
    if layout is not None:
        # Bytes and integers can be storage for anything. Floats say what they are.
        held, expected = FLOATS.get(interface["typestr"][1:]), layout._encoding()
        if held and expected and held != expected:
            raise TypeError(f"{name} holds {held}, but its descriptor says {expected}")
        size = layout._bytes()
    if (found := extent(interface)) < size:
        raise ValueError(f"{name} has {found} bytes, and the call uses {size}")
    return integer(start, ctypes.c_size_t, name)


def extent(interface: Mapping[str, Any]) -> int:
    """The bytes from an array's first element to the end of its farthest."""
    shape, strides = interface["shape"], interface.get("strides")
    item = int(interface["typestr"][2:])
    if strides is None or 0 in shape:
        return item * int(math.prod(shape))
    steps = zip(shape, strides, strict=True)
    return item + int(sum((n - 1) * max(stride, 0) for n, stride in steps))
