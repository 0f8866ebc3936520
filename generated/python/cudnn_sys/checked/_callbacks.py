"""Python functions that the library calls back."""

from __future__ import annotations

import atexit
import ctypes
import itertools
import weakref
from _thread import RLock
from collections.abc import Callable
from typing import Any

from . import _values
from ._objects import Object, kind_of

new_token = itertools.count(1).__next__


class Slot:
    """The functions that are installed through one parameter.

    C always gets the same entry point, which is never freed, because another thread
    may be inside it while a function is replaced. The user data holds a token, which
    tells the entry point which function is meant.
    """

    def __init__(
        self,
        kind: Any,
        convert: Callable[..., list[object]],
        token_at: int | None = None,
        per_object: bool = False,
        clear: Callable[[], object] | None = None,
    ) -> None:
        self.convert = convert
        self.token_at, self.per_object = token_at, per_object
        self.lock = RLock()
        self.live: list[weakref.ref[Registration]] = []  # The newest first.
        self.unowned: Registration | None = None
        # Strings come as addresses, since ctypes would cut them at their first NUL.
        types = (
            ctypes.c_void_p if t is ctypes.c_char_p else t for t in kind._argtypes_
        )
        self.entry = ctypes.cast(ctypes.CFUNCTYPE(None, *types)(self.forward), kind)
        if clear:  # The library outlives the interpreter, and must not call into it.
            atexit.register(lambda: self.registrations() and clear())

    def registrations(self) -> list[Registration]:
        return [found for each in self.live if (found := each()) and found.is_live]

    def forward(self, *arguments: Any) -> None:
        token = 0 if self.token_at is None else arguments[self.token_at]
        found = next((e for e in self.registrations() if e.token == token), None)
        if found and found.function is not None:
            found.function(*self.convert(*arguments))

    def register(
        self, function: Any, name: str, token: int = 0, owner: Object[Any] | None = None
    ) -> Registration:
        if function is not None and not callable(function):
            raise TypeError(f"{name} must be callable or None, not {kind_of(function)}")
        return Registration(self, function, name, token, owner)


class Registration:
    """One function in a slot, until the end of a `with` block unless it is kept."""

    def __init__(
        self,
        slot: Slot,
        function: Any,
        name: str,
        token: int,
        owner: Object[Any] | None,
    ) -> None:
        self.slot, self.function, self.name, self.token = slot, function, name, token
        self.entry = None if function is None else slot.entry
        self.owner = owner and weakref.ref(owner._state)
        self.is_live, self.is_kept = True, False

    def __enter__(self) -> Registration:
        slot = self.slot
        slot.lock.acquire()  # The library must see the calls in the order that we do.
        others = slot.registrations()
        if self.function is not None:
            is_taken = any(not self.owner or e.owner != self.owner for e in others)
            if slot.per_object and not self.token and is_taken:
                slot.lock.release()
                raise ValueError(
                    f"{self.name} has no user data, so it serves one object at a time"
                )
            others.insert(0, self)
        slot.live = list(map(weakref.ref, others))
        return self

    def keep(self, owner: Object[Any] | None = None) -> None:
        self.is_kept = True
        if owner is None:
            self.slot.unowned = self
        else:
            owner._state.kept[self.slot] = [self]

    def __exit__(self, *exception: object) -> None:
        self.is_live = self.is_kept
        self.slot.lock.release()


def copied(pointer: Any) -> Any:
    """The library's struct is gone once the callback returns."""
    return pointer._type_.from_buffer_copy(pointer.contents) if pointer else None


def text(address: int | None, *, lines: bool = False) -> str:
    found = []
    while address and (line := ctypes.string_at(address)):
        found.append(line)
        address = address + len(line) + 1 if lines else None
    return _values.text(b"\n".join(found))
