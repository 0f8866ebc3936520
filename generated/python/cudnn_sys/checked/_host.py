"""Host data of no stated type, and the values that a kernel takes."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias, TypeVar

from . import _memory
from ._objects import kind_of
from ._values import ROOM, listed


class HostArray(Protocol):
    @property
    def __array_interface__(self) -> Any: ...


# Anything with the buffer protocol will do, but Python before 3.12 cannot say so.
Data: TypeAlias = "bytes | bytearray | memoryview | str | HostArray | ctypes._CData"
Array = TypeVar("Array")
NUMBERS = {
    *(ctypes.c_int32, ctypes.c_uint32, ctypes.c_int64, ctypes.c_uint64),
    *(ctypes.c_float, ctypes.c_double, ctypes.c_void_p),
}


def view(value: Any, name: str, written: bool = False) -> memoryview:
    """The bytes of a host array, in place."""
    try:
        whole = memoryview(value)
    except TypeError:
        problem = f"{name} must be host data, such as bytes or a NumPy array"
        raise TypeError(f"{problem}, not {kind_of(value)}") from None
    if not whole.c_contiguous:
        raise ValueError(f"{name} is not contiguous in C's order: pass a copy of it")
    # The format of a struct has its fields' names between colons.
    if "O" in "".join(whole.format.split(":")[::2]):
        raise TypeError(f"{name} holds Python objects")
    if written and whole.readonly:
        raise ValueError(f"{name} is read-only, and the call writes to it")
    return whole


def data(value: Any, name: str) -> bytes:
    if isinstance(value, str):
        return value.encode()
    return value if type(value) is bytes else view(value, name).tobytes()


def pinned(whole: memoryview) -> Any:
    """What ctypes passes for host memory, which cannot be resized while it exists."""
    if not whole.readonly:
        return (ctypes.c_char * whole.nbytes).from_buffer(whole)
    if type(whole.obj) is bytes and len(whole.obj) == whole.nbytes:
        return whole.obj
    # A copy would not do, because the library may go on reading after the call.
    array: Any = (ctypes.c_char * whole.nbytes).from_address(start_of(whole))
    array.whole = whole
    return array


def start_of(whole: memoryview) -> int:
    """ctypes gives the address only of memory that can be written."""
    exported = (ctypes.c_size_t * 16)()  # A `Py_buffer`, which starts with the address.
    ctypes.pythonapi["PyObject_GetBuffer"](ctypes.py_object(whole), exported, 0)
    start: int = exported[0]
    ctypes.pythonapi["PyBuffer_Release"](exported)
    return start


def is_on_device(value: object) -> bool:
    try:
        memoryview(value)  # type: ignore[arg-type]
    except (TypeError, BufferError):
        return True
    return False


def address(
    value: Any, name: str, *, size: int = 0, written: bool = False, **facts: Any
) -> Any:
    """As `_memory.address`, for memory that may also be the host's."""
    if type(value) is int or is_on_device(value):
        return _memory.address(value, name, size=size, written=written, **facts)
    whole = view(value, name, written)
    if not whole.ndim:  # A NumPy integer may as well be meant as an address.
        raise TypeError(f"{name} must be an int or an array, not {kind_of(value)}")
    if whole.nbytes < size:
        raise ValueError(f"{name} has {whole.nbytes} bytes, and the call uses {size}")
    return pinned(whole)


def kernel_arguments(values: Iterable[Any], name: str) -> Any:
    """An array with the address of each value, or of a copy of it."""
    held = [
        each if type(each) in NUMBERS else kernel_argument(each, name)
        for each in listed(values, name)
    ]
    array: Any = (ctypes.c_void_p * (len(held) + ROOM))(*map(ctypes.addressof, held))
    array.held = held  # They stay for as long as the array exists.
    return array


def kernel_argument(value: Any, list_name: str) -> Any:
    if whole_buffer := _memory.allocation(value):
        return whole_buffer
    name = f"an element of {list_name}"
    if value is None:
        return ctypes.c_void_p()
    if type(value) in (int, float, bool):
        hint = "pass a number of ctypes or NumPy, such as ctypes.c_int(1)"
        raise TypeError(f"{name} is a {kind_of(value)} of no known width: {hint}")
    if is_on_device(value):
        return ctypes.c_void_p(_memory.address(value, name))
    whole = view(value, name)
    if whole.ndim and hasattr(value, "__array_interface__"):
        raise TypeError(f"{name} must be device memory, not a host {kind_of(value)}")
    return ctypes.create_string_buffer(whole.tobytes())
