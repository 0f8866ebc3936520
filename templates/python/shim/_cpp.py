"""What bindings from C++ need besides: default values, arrays, and a library."""

from __future__ import annotations

import ctypes
import os

from . import _loader
from ._loader_search import Search
from ._loader_system import dlopen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol, TypeAlias

    class NumPyArray(Protocol):
        @property
        def __array_interface__(self) -> dict[str, Any]: ...

    Memory: TypeAlias = int | ctypes.c_void_p | NumPyArray


class Library(_loader.Library):
    """Opens this package's own shim, since another may have other kernels."""

    def open(self) -> ctypes.CDLL:
        variable = f"{self.facts.prefix}_LIBRARY"
        if self.handle is None and os.environ.get(variable):
            self.handle = Search(self.facts).run(in_process=False)
        if self.handle is None:
            here = os.path.dirname(os.path.abspath(__file__))
            path = os.path.join(here, f"lib{self.facts.stem}.so")
            if not os.path.exists(path):
                raise _loader.LibraryError(
                    f"{path} is not built yet: `pip install` this project, or set "
                    f"{variable} to a library that shim/build.py has built"
                )
            try:
                self.handle = dlopen(path)
            except OSError as error:
                raise _loader.LibraryError(str(error)) from None
        return self.handle


def values_in(element: Any, *, written: bool = False) -> Any:
    """A pointer type that also takes an address, or a NumPy array that suits it."""
    pointer: Any = ctypes.POINTER(element)

    def from_param(given: Any) -> object:
        if isinstance(given, ctypes.c_void_p):
            return given
        if type(given) is int:
            return ctypes.c_void_p(given)
        if hasattr(given, "__array_interface__"):
            return address_of(given.__array_interface__, element, written)
        return pointer.from_param(given)

    members = {"_type_": element, "from_param": staticmethod(from_param)}
    return type(pointer)(pointer.__name__, (pointer,), members)


def values_out(element: Any) -> Any:
    return values_in(element, written=True)


def address_of(array: dict[str, Any], element: Any, written: bool) -> ctypes.c_void_p:
    address, is_read_only = array["data"]
    if array.get("strides") is not None:
        raise TypeError("the array is not C-contiguous")
    if written and is_read_only:
        raise TypeError("the array is read-only")
    if array["typestr"] not in dtypes(element):
        raise TypeError(f"an array of {array['typestr']} holds no {element.__name__}")
    return ctypes.c_void_p(address)


def dtypes(ctype: Any) -> list[str]:
    """What NumPy calls the numbers that the type is made of."""
    size = ctypes.sizeof(ctype)
    if issubclass(ctype, ctypes.Array):
        return dtypes(ctype._type_)
    if ctype.__name__ == "cutlass_half_t":
        return ["<f2"]
    if hasattr(ctype, "_fields_"):
        members = (field[1] for field in ctype._fields_)
        first, *others = map(dtypes, filter(ctypes.sizeof, members))
        pair = [f"<c{size}"] if ctype.__name__.startswith("cutlass_complex_") else []
        return [each for each in first if all(each in rest for rest in others)] + pair
    code = str(ctype._type_)
    kind = "f" if code in "fd" else "b" if code == "?" else "iu"[code.isupper()]
    return [f"{'|' if size == 1 else '<'}{kind}{size}"]


def set_defaults(record: Any, defaults: list[tuple[int, Any, object]]) -> None:
    """Make a new struct start out as in C++, given offsets, types and values."""
    plain_init = record.__init__

    def init(self: Any, *fields: object, **named: object) -> None:
        for offset, ctype, value in defaults:
            ctype.from_buffer(self, offset).value = value
        plain_init(self, *fields, **named)

    record.__init__ = init
    # ctypes does not tell Python that a union has a new method. This does.
    record.__bases__ = record.__bases__
