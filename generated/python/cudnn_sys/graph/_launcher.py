"""Hands checked addresses to the library, at the least cost in host time.

A variant pack cannot change once it is finalized, so each run makes its own. That takes
seven calls, whose arguments are prepared here once, in the form that ctypes passes on.
"""

from __future__ import annotations

import ctypes
import struct
from typing import Any

from ..checked._errors import _failure
from ..checked._library import _native
from . import _terms, descriptors
from ._context import Context
from ._signature import Signature


class Launcher:
    def __init__(
        self, plan: descriptors.ExecutionPlan, signature: Signature, context: Context
    ) -> None:
        self.descriptor, self.context = plan, context  # They own the raw handles.
        self.plan = as_argument(plan._pointer)
        self.handle: Any = None  # It may be made only for the first run.
        self.offsets = signature.workspace_offsets()
        self.workspace_size = self.offsets[-1] + plan.workspace_size
        self.values = [each.encoded() for each in signature.scalars]
        tensors = [each.tensor for each in signature.scalars]
        tensors += [*signature.inputs, *signature.outputs, *signature.scratches]
        count = len(tensors)
        self.uids = (ctypes.c_int64 * count)(*(each.uid for each in tensors))
        # That of each of these tensors, and then that of the engine's workspace.
        self.addresses = (ctypes.c_void_p * (count + 1))()
        self.addresses[: len(self.values)] = list(map(ctypes.addressof, self.values))
        size = ctypes.sizeof(ctypes.c_void_p)
        self.first_array = len(self.values) * size
        given = count - len(self.values) + bool(self.workspace_size)
        self.write = struct.Struct(f"{given}P").pack_into
        self.pack = ctypes.c_void_p()
        self.creation = int(descriptors.VariantPack._own_kind), ctypes.byref(self.pack)
        self.settings = [
            self.setting("unique_ids", count, ctypes.byref(self.uids)),
            self.setting("data_pointers", count, ctypes.byref(self.addresses)),
        ]
        if self.workspace_size:
            last = ctypes.byref(self.addresses, count * size)
            self.settings.append(self.setting("workspace", 1, last))
        self.create, self.set, self.finalize, self.destroy = (
            direct(name, ctypes.PYFUNCTYPE)
            for name in (_terms.CREATE, _terms.SET, _terms.FINALIZE, _terms.DESTROY)
        )
        # Only this one can take long enough that other threads should run meanwhile.
        self.execute = direct(_terms.EXECUTE, ctypes.CFUNCTYPE)

    def setting(self, name: str, count: int, values: Any) -> tuple[Any, ...]:
        attribute = descriptors.VariantPack._table[name]
        tag, length = attribute.types[0].tag, ctypes.c_int64.from_param(count)
        return self.pack, int(attribute.name), int(tag), length, values

    def launch(self, addresses: list[int], stream: int) -> None:
        """The addresses are those of the inputs, the outputs and any workspace."""
        context, pack = self.context, self.pack
        if self.offsets[-1]:
            addresses[-1:] = [addresses[-1] + each for each in self.offsets]
        context.lock.acquire()  # `with` would cost as much as a call to the library.
        try:
            if stream != context.stream or self.handle is None:
                self.handle = as_argument(context.handle_on(stream))
            self.write(self.addresses, self.first_array, *addresses)
            if status := self.create(*self.creation):
                raise _failure(status, self.create.__name__)
            try:
                for setting in self.settings:
                    if status := self.set(*setting):
                        raise _failure(status, self.set.__name__)
                if status := self.finalize(pack):
                    raise _failure(status, self.finalize.__name__)
                if status := self.execute(self.handle, self.plan, pack):
                    raise _failure(status, self.execute.__name__)
            finally:
                self.destroy(pack)
        finally:
            context.lock.release()


def as_argument(handle: ctypes.c_void_p) -> Any:
    return ctypes.c_void_p.from_param(handle.value)


def direct(name: str, prototype: Any) -> Any:
    """A function that returns a status, and does not convert its arguments."""
    address = ctypes.cast(getattr(_native, name), ctypes.c_void_p).value
    function = prototype(ctypes.c_int)(address)
    function.argtypes, function.__name__ = None, name
    return function
