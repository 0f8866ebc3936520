"""The handle or the described device of a plan, and the stream that it runs on."""

from __future__ import annotations

import threading
import weakref
from typing import Any

from ..checked import _streams, _values
from ..checked._objects import State, opened
from . import _gpu, _pytorch, _terms
from ._device import Device
from ._terms import Handle

# A handle serves one thread at a time, whichever plans share it.
LOCKS: weakref.WeakKeyDictionary[State, threading.Lock] = weakref.WeakKeyDictionary()


class Context:
    def __init__(self, handle: Handle | None, device: Device | None) -> None:
        if device is not None:
            _values.record(device, Device, "device")
        self.device = device
        self.is_borrowed = handle is not None
        self.handle: Handle | None = None
        self.ordinal = 0  # Of the handle's GPU.
        # Known only for a handle of our own, since nobody else can set that.
        self.stream: int | None = None
        self.lock = threading.Lock()
        if handle is not None:
            # A reference of our own, which stays open when the caller closes theirs.
            self.handle = Handle._sharing(opened(handle, Handle, "handle"))
            self.ordinal = _gpu.current_device()
            self.lock = LOCKS.setdefault(handle._state, self.lock)
        elif device is None:
            self.open()

    def open(self) -> Handle:
        handle = Handle()
        self.ordinal, self.stream, self.handle = _gpu.current_device(), 0, handle
        return handle

    @property
    def building_handle(self) -> Handle | None:
        return self.handle if self.device is None else None

    @property
    def described(self) -> dict[str, Any]:
        """The device as an argument, which the descriptors of older releases lack."""
        return {} if self.device is None else {"device": self.device._descriptor}

    def stream_for(self, stream: object, ordinal: int) -> int:
        if stream is not None:
            return _streams.stream(stream, _terms.Stream, "stream").value or 0
        if self.is_borrowed:
            return self.handle._stream() if self.handle else 0
        return _pytorch.current_stream(ordinal)

    def handle_on(self, stream: int) -> Any:
        """The raw handle, set to a stream. The caller holds the lock."""
        handle = self.handle or self.open()
        if stream != handle._stream():
            _terms.set_stream(handle, stream)
        if not self.is_borrowed:
            self.stream = stream
        return handle._pointer
