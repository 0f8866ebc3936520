"""Python functions that the library calls back."""

from __future__ import annotations

import atexit
import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import _values
from ._objects import kind_of


class Slot:
    """The function that one setter installs.

    C always gets the same entry point, which is never freed: another thread may be
    inside it while the function is replaced.
    """

    def __init__(
        self,
        kind: Any,
        convert: Callable[..., list[object]],
        uninstall: Callable[[], object],
    ) -> None:
        self.function: Callable[..., object] | None = None
        self.convert = convert
        self.uninstall = uninstall
        # Strings come as addresses, since ctypes would cut them at their first NUL.
        types = (
            ctypes.c_void_p if t is ctypes.c_char_p else t for t in kind._argtypes_
        )
        self.entry = ctypes.cast(ctypes.CFUNCTYPE(None, *types)(self.forward), kind)
        atexit.register(self.close)

    def forward(self, *arguments: object) -> None:
        if (function := self.function) is not None:
            function(*self.convert(*arguments))

    @contextmanager
    def installing(self, function: Any, name: str) -> Iterator[object]:
        if function is not None and not callable(function):
            raise TypeError(f"{name} must be callable or None, not {kind_of(function)}")
        previous, self.function = self.function, function
        try:
            yield None if function is None else self.entry
        except BaseException:
            self.function = previous
            raise

    def close(self) -> None:
        """The library outlives the interpreter, and must not call into its remains."""
        if self.function is not None:
            self.uninstall()


def copied(pointer: Any) -> Any:
    """The library's struct is gone once the callback returns."""
    return pointer._type_.from_buffer_copy(pointer.contents) if pointer else None


def text(address: int | None, *, lines: bool = False) -> str:
    found = []
    while address and (line := ctypes.string_at(address)):
        found.append(line)
        address = address + len(line) + 1 if lines else None
    return _values.text(b"\n".join(found))
