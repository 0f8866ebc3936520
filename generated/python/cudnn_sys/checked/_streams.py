"""Other libraries' streams, and the order of their work and ours."""

from __future__ import annotations

import ctypes
from ctypes import c_void_p
from typing import Any, Protocol, TypeAlias, TypeVar

from ._objects import Object, kind_of
from ._values import integer

LEGACY, PER_THREAD = DEFAULTS = (1, 2)  # CUDA's own handles for its default streams.

Kind = TypeVar("Kind", bound=c_void_p)


class StandardStream(Protocol):
    def __cuda_stream__(self) -> tuple[int, int]: ...


class PyTorchStream(Protocol):
    @property
    def cuda_stream(self) -> int: ...


class CuPyStream(Protocol):
    @property
    def ptr(self) -> int: ...


Stream: TypeAlias = StandardStream | PyTorchStream | CuPyStream


def stream(value: Any, kind: type[Kind], name: str) -> Kind:
    """A stream handle, from an address or from another library's stream."""
    if value is None or isinstance(value, kind):
        return value or kind()
    found = value if type(value) is int else address_in(value)
    if type(found) is not int:
        expected = f"an address, a {kind.__name__} or another library's stream"
        raise TypeError(f"{name} must be {expected}, not {kind_of(value)}")
    return kind(integer(found, ctypes.c_size_t, name))


def address_in(value: Any) -> object:
    if hasattr(value, "__cuda_stream__"):
        _version, found = value.__cuda_stream__()
        return found
    if hasattr(value, "cuda_stream"):
        return value.cuda_stream
    # Some arrays have a `ptr` too.
    if hasattr(value, "ptr") and not hasattr(value, "__cuda_array_interface__"):
        return value.ptr
    return None


def stream_of(on: Object[Any] | c_void_p | None) -> int | None:
    """The stream that a call queues its work on, if that is known. Never 0."""
    if on is None:
        return None
    found = on._stream() if isinstance(on, Object) else on.value or 0
    return LEGACY if found == 0 else found


def wait_for(producer: Any, on: Object[Any] | c_void_p | None, name: str) -> None:
    """Make the call's work start after all that the producer has queued so far."""
    consumer = stream_of(on)
    # CUDA itself orders the two default streams.
    if producer == consumer or (producer in DEFAULTS and consumer in DEFAULTS):
        return
    from . import _driver

    # The interface forbids 0, which can only mean the default stream.
    producer = integer(producer, ctypes.c_size_t, f"the stream of {name}") or LEGACY
    try:
        if consumer is None:
            _driver.synchronize(producer)
        elif producer != consumer:
            _driver.order(producer, consumer)
    except (OSError, _driver.DriverError) as error:
        raise RuntimeError(f"cannot wait for the stream of {name}: {error}") from None
