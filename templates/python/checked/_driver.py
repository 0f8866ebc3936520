"""The few calls to CUDA's driver that order streams. Imported on first need."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_int, c_void_p
from functools import cache

LIBRARY = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
STREAM_LEGACY, STREAM_PER_THREAD = 1, 2
EVENT_DISABLE_TIMING = 2


class DriverError(Exception):
    pass


def order(producer: int, consumer: int) -> None:
    """Make one stream wait for what another has queued, without blocking the host."""
    # A wait across the edge of a graph capture would make the capture fail.
    if is_capturing(producer) != is_capturing(consumer):
        return
    event = c_void_p()
    try:
        with context_of(producer):
            call("cuEventCreate", byref(event), EVENT_DISABLE_TIMING)
            call("cuEventRecord", event, c_void_p(producer))
        with context_of(consumer):
            call("cuStreamWaitEvent", c_void_p(consumer), event, 0)
    finally:
        if event:  # The driver keeps it until the wait is over.
            call("cuEventDestroy_v2", event)


def synchronize(stream: int) -> None:
    if not is_capturing(stream):
        with context_of(stream):
            call("cuStreamSynchronize", c_void_p(stream))


def is_capturing(stream: int) -> bool:
    if stream == STREAM_LEGACY:  # It never is, and asking fails while another is.
        return False
    status = c_int()
    with context_of(stream):
        call("cuStreamIsCapturing", c_void_p(stream), byref(status))
    return bool(status)


@contextmanager
def context_of(stream: int) -> Iterator[None]:
    """A stream may be of another device, and a new thread has no context yet."""
    context = c_void_p()
    if stream in (STREAM_LEGACY, STREAM_PER_THREAD):
        call("cuCtxGetCurrent", byref(context))
    else:
        call("cuStreamGetCtx", c_void_p(stream), byref(context))
    call("cuCtxPushCurrent_v2", context or first_context())
    try:
        yield
    finally:
        call("cuCtxPopCurrent_v2", byref(context))


@cache
def first_context() -> c_void_p:
    """What CUDA's runtime uses in a thread that has chosen no device."""
    device, context = c_int(), c_void_p()
    call("cuDeviceGet", byref(device), 0)
    call("cuDevicePrimaryCtxRetain", byref(context), device)
    return context


def call(function: str, *arguments: object) -> None:
    if status := getattr(library(), function)(*arguments):
        name = ctypes.c_char_p()
        library().cuGetErrorName(status, byref(name))
        reason = name.value.decode() if name.value else status
        raise DriverError(f"{function} returned {reason}")


@cache
def library() -> ctypes.CDLL:
    """Whatever made the array has initialized the driver."""
    return ctypes.CDLL(LIBRARY)
