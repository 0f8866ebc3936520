"""Host values on their way to C, which would take a wrong one in silence."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable, Iterable, KeysView, Mapping, Set
from typing import Any, TypeVar

from ._objects import Object, kind_of, pointer

ROOM = 8  # The library may use the first few elements of an array of any length.
FORMATS = {
    **{"f16": "=e", "bf16": "=f", "f32": "=f", "f64": "=d"},
    **{"i8": "=b", "u8": "=B", "i32": "=i", "u32": "=I", "i64": "=q"},
}
WIDE = {ctypes.c_int32, ctypes.c_uint32, ctypes.c_int64, ctypes.c_uint64}

Foreign = TypeVar("Foreign", bound=ctypes.c_void_p)


def integer(value: Any, ctype: Any, name: str) -> int:
    if type(value) is int and 0 <= value <= 0x7FFFFFFF and ctype in WIDE:
        return value
    try:
        number: int = value.__index__()
    except AttributeError:
        raise TypeError(f"{name} must be an integer, not {kind_of(value)}") from None
    if ctype(number).value != number:
        raise OverflowError(f"{name} is {number}, which does not fit {ctype.__name__}")
    return number


def int32(value: Any, name: str) -> int:
    """`integer`, with a short cut for the commonest case."""
    if type(value) is int and 0 <= value <= 0x7FFFFFFF:
        return value
    return integer(value, ctypes.c_int, name)


def enum(value: Any, kind: type[Any], name: str, ctype: Any = ctypes.c_int) -> Any:
    """Enums are open, so a plain integer will do. A member of another one will not."""
    if type(value) is kind and value.name:
        return value
    # Each library's bindings have their own `Enum`, with a table of known members.
    if hasattr(type(value), "_known") and not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {value!r}")
    return integer(value, ctype, name)


def real(value: Any, name: str) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {kind_of(value)}")
    return float(value)


def number(value: Any, ctype: Any, name: str) -> float:
    if ctype is ctypes.c_double:
        return real(value, name)
    if ctype is ctypes.c_float:
        return float(decoded(element(value, "f32", name), "f32"))
    return integer(value, ctype, name)


def count(
    value: Any, ctype: Any, name: str, least: int = 0, most: int | None = None
) -> int:
    number = integer(value, ctype, name)
    if number < least:
        raise ValueError(f"{name} is {number}, and must be at least {least}")
    if most is not None and number > most:
        raise ValueError(f"{name} is {number}, and must be at most {most}")
    return number


def amount(value: Any, name: str) -> int:
    if type(value) is int and 0 <= value <= 0x7FFFFFFF:
        return value
    return count(value, ctypes.c_ssize_t, name)


def total(values: Iterable[int], name: str) -> int:
    return sum(amount(each, f"an element of {name}") for each in values)


def span(rows: int, columns: int, stride: int, bits: int, transposed: int = 0) -> int:
    """The bytes from the first element of a matrix to the end of its last."""
    if transposed:
        rows, columns = columns, rows
    if rows <= 0 or columns <= 0:
        return 0
    return (((columns - 1) * abs(stride) + rows) * bits + 7) // 8


def wrong_mode(found: int, needed: int, name: str) -> ValueError:
    """The library would take a host address for a device's, or the reverse."""
    mode = type(needed)(found)
    return ValueError(f"{name} is in {mode!r}, and this call needs {needed!r}")


def listed(values: Any, name: str, length: int | None = None) -> list[Any]:
    if type(values) not in (list, tuple):
        require_sequence(values, name)
    items = list(values)
    if length is not None and len(items) != length:
        raise ValueError(f"{name} must have {length} elements, not {len(items)}")
    return items


def require_sequence(values: Any, name: str) -> None:
    try:
        is_on_device = hasattr(values, "__cuda_array_interface__")
    except KeyError:  # PyTorch, for a type that the interface cannot name.
        is_on_device = True
    if is_on_device:
        raise TypeError(f"{name} is read on the host, but is a device array")
    is_unordered = isinstance(values, Set) and not isinstance(values, KeysView)
    is_other = isinstance(values, str | Mapping) or not isinstance(values, Iterable)
    if is_unordered or is_other:
        raise TypeError(f"{name} must be a sequence, not {kind_of(values)}")


def array(
    values: Iterable[Any], ctype: Any, name: str, kind: type[Any] | None = None
) -> Any:
    place = f"an element of {name}"
    if issubclass(ctype, ctypes.Structure | ctypes.Union):
        records = [record(each, ctype, place) for each in values]
        return (ctype * max(len(records), ROOM))(*records)
    items = [
        enum(each, kind, place, ctype) if kind else number(each, ctype, place)
        for each in values
    ]
    return (ctype * max(len(items), ROOM))(*items)


def objects(values: Iterable[Any], kind: type[Object[Any]], name: str) -> Any:
    pointers = [pointer(each, kind, f"an element of {name}") for each in values]
    held: Any = (kind._kind * max(len(pointers), ROOM))(*pointers)
    held.pointers = pointers  # They stay open for as long as the array exists.
    return held


def room(ctype: Any, capacity: int = 0) -> Any:
    return (ctype * max(capacity, ROOM))()


def filled(
    buffer: Any, capacity: int, returned: int | None = None, kind: type | None = None
) -> tuple[Any, ...]:
    items = buffer[: capacity if returned is None else max(0, min(returned, capacity))]
    return tuple(map(kind, items) if kind else items)


def record(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {kind_of(value)}")
    return value


def optional_record(value: Any, kind: type, name: str) -> Any:
    return None if value is None else ctypes.byref(record(value, kind, name))


def strings(values: Iterable[Any], name: str) -> Any:
    encoded = [string(each, f"an element of {name}") for each in values]
    return (ctypes.c_char_p * (len(encoded) + ROOM))(*encoded)


def string(value: Any, name: str) -> bytes:
    if "\0" in record(value, str, name):
        raise ValueError(f"{name} holds a NUL character")
    return str.encode(value)


def text(value: bytes | None) -> str:
    return (value or b"").decode(errors="replace")


def foreign(value: Any, kind: type[Foreign], name: str) -> Foreign:
    """Another library's handle, from its address."""
    if value is None or isinstance(value, kind):
        return value or kind()
    if type(value) is not int:
        expected = f"an address or a {kind.__name__}"
        raise TypeError(f"{name} must be {expected}, not {kind_of(value)}")
    return kind(integer(value, ctypes.c_size_t, name))


def format_of(encoding: str | None, name: str) -> str:
    if encoding is None:
        raise ValueError(f"{name} is of a data type that has no number in Python")
    return FORMATS[encoding]


def element(value: Any, encoding: str | None, name: str) -> Any:
    """One number, at the start of a buffer with room for any."""
    format_, buffer = format_of(encoding, name), room(ctypes.c_uint64)
    is_real = format_[1] in "efd"
    exact = real(value, name) if is_real else integer(value, ctypes.c_int64, name)
    try:
        struct.pack_into(format_, buffer, 0, exact)
    except (struct.error, OverflowError):
        raise OverflowError(
            f"{name} is {value}, which does not fit {encoding}"
        ) from None
    if encoding == "bf16":
        # The upper half of a float, rounded to nearest with ties to even.
        (bits,) = struct.unpack_from("=I", buffer)
        rounding = 0x7FFF + (bits >> 16 & 1) if exact == exact else 0
        struct.pack_into("=Hxx", buffer, 0, (bits + rounding) >> 16)
    return buffer


def optional_element(value: Any, encoding: str | None, name: str) -> Any:
    return None if value is None else element(value, encoding, name)


def slot(encoding: str | None, name: str) -> Any:
    """Where the library can write an `element`."""
    format_of(encoding, name)
    return room(ctypes.c_uint64)


def decoded(buffer: Any, encoding: str | None) -> float:
    if encoding == "bf16":
        buffer = struct.pack("=I", struct.unpack_from("=H", buffer)[0] << 16)
    value: float = struct.unpack_from(format_of(encoding, "it"), buffer)[0]
    return value


def is_handle_type(ctype: type) -> bool:
    return ctype is not ctypes.c_void_p and issubclass(ctype, ctypes.c_void_p)


def unconverted(bind: Callable[[str], Any]) -> Callable[[str], Any]:
    """Bind functions with no more conversion than is needed.

    This layer has checked each argument by then. ctypes passes an integer as an `int`
    and a handle as a pointer by itself. Any other pointer is passed as a `void *`,
    which takes a device address too.
    """

    def bind_plainly(name: str) -> Any:
        function = bind(name)
        types = [
            ctypes.c_void_p if issubclass(each, ctypes._Pointer) else each
            for each in function.argtypes
        ]
        if all(each is ctypes.c_int or is_handle_type(each) for each in types):
            types = []
        return ctypes.cast(function, ctypes.CFUNCTYPE(function.restype, *types))

    return bind_plainly
