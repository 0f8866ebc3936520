"""What bindings from C++ need besides: default values, and a library of their own."""

from __future__ import annotations

import ctypes
import os

from . import _loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Library(_loader.Library):
    """The shim that was built with this package. Another's has other kernels."""

    def open(self) -> ctypes.CDLL:
        if self.handle is None and os.environ.get(f"{self.prefix}_LIBRARY"):
            self.handle = _loader.Search(self).run()
        if self.handle is None:
            here = os.path.dirname(os.path.abspath(__file__))
            path = os.path.join(here, f"lib{self.stem}.so")
            if not os.path.exists(path):
                raise _loader.LibraryError(
                    f"{path} is not built yet: `pip install` this project, or set "
                    f"{self.prefix}_LIBRARY to a library that shim/build.py has built"
                )
            try:
                self.handle = _loader.dlopen(path)
            except OSError as error:
                raise _loader.LibraryError(str(error)) from None
        return self.handle


def set_defaults(record: Any, defaults: list[tuple[int, Any, object]]) -> None:
    """Make a new struct start out as in C++, given offsets, types and values."""
    plain_init = record.__init__

    def init(self: Any, *fields: object, **named: object) -> None:
        for offset, ctype, value in defaults:
            ctype.from_buffer(self, offset).value = value
        plain_init(self, *fields, **named)

    record.__init__ = init
