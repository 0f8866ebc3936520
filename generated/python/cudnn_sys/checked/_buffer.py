"""Device memory that frees itself and knows its size."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._runtime import Handle
from . import _host
from ._objects import Object, opened

if TYPE_CHECKING:
    from typing_extensions import Self


class Address(Handle):
    pass


class Buffer(Object[Address]):
    _kind = Address
    _size = 0
    _is_checked_buffer = True  # Each library's bindings have their own `Buffer`.

    @classmethod
    def _owning(cls, address: int, size: int) -> Self:
        made = cls._at(address, owned=address != 0)
        made._size = size.__index__()
        return made

    @property
    def address(self) -> int:
        """The address on the device, valid while this object is open."""
        return int(opened(self, Buffer, "the buffer"))

    @property
    def bytes(self) -> int:
        """Its size."""
        return self._size

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        """Calls, and other libraries, see it as an array of bytes."""
        data = self.address, False
        return {"data": data, "shape": (self._size,), "typestr": "|u1", "version": 3}

    def _sides(self, values: Any, written: bool) -> tuple[Any, Any, int]:
        """The buffer and the host's array, which both stay while held, and the size."""
        device = opened(self, Buffer, "the buffer")
        whole = _host.view(values, "values", written)
        if whole.nbytes > self._size:
            has = f"the buffer has {self._size} bytes"
            raise ValueError(f"{has}, and the call uses {whole.nbytes}")
        return device, _host.pinned(whole), whole.nbytes
