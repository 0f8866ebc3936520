"""What the graph layer asks of CUDA's driver."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from ctypes import byref, c_float, c_int, c_size_t, c_uint64, c_void_p

from ..checked._driver import STREAM_LEGACY, DriverError, call, context_of

ATTRIBUTE_DEVICE_ORDINAL = 9


def current_device() -> int:
    """A thread that has chosen no device uses the first."""
    device = c_int()
    with suppress(OSError, DriverError):
        call("cuCtxGetDevice", byref(device))
    return device.value


def device_of(address: int) -> int | None:
    """None for memory that CUDA does not know."""
    device, pointer = c_int(), c_uint64(address)
    try:
        call("cuPointerGetAttribute", byref(device), ATTRIBUTE_DEVICE_ORDINAL, pointer)
    except (OSError, DriverError):
        return None
    return device.value


@contextmanager
def zeros(size: int) -> Iterator[int]:
    """Device memory, which the default stream has filled before its later work."""
    address, length = c_uint64(), c_size_t(max(size, 1))
    with context_of(STREAM_LEGACY):
        call("cuMemAlloc_v2", byref(address), length)
        try:
            call("cuMemsetD8_v2", address, 0, length)
            yield address.value
        finally:
            call("cuMemFree_v2", address)


def seconds(queue: Callable[[], None], stream: int) -> float:
    """How long the GPU takes for the work that a function queues on a stream."""
    start, end, milliseconds = c_void_p(), c_void_p(), c_float()
    with context_of(stream or STREAM_LEGACY), ExitStack() as stack:
        for event in (start, end):
            call("cuEventCreate", byref(event), 0)
            stack.callback(call, "cuEventDestroy_v2", event)
        call("cuEventRecord", start, c_void_p(stream))
        queue()
        call("cuEventRecord", end, c_void_p(stream))
        call("cuEventSynchronize", end)
        call("cuEventElapsedTime", byref(milliseconds), start, end)
    return milliseconds.value / 1000
