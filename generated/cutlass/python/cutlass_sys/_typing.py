"""What each kind of pointer parameter accepts. Only type checkers import this."""

from collections.abc import Callable
from ctypes import Array, _CArgObject, _CData, _Pointer, c_char, c_char_p, c_void_p
from typing import Any, Final, TypeAlias, TypeVar

__all__ = [
    "Address",
    "Any",
    "Array",
    "Bytes",
    "Callable",
    "ConstAddress",
    "Final",
    "MaybeBytes",
    "Pointer",
    "PointerResult",
    "Ref",
    "String",
]

T = TypeVar("T", bound=_CData)

Pointer: TypeAlias = _Pointer[T]
Ref: TypeAlias = T | Array[T] | _Pointer[T] | _CArgObject | None
Address: TypeAlias = (
    int | c_void_p | c_char_p | Array[Any] | _Pointer[Any] | _CArgObject | None
)
ConstAddress: TypeAlias = Address | bytes
String: TypeAlias = bytes | c_char_p | Array[c_char] | _Pointer[c_char] | None
PointerResult: TypeAlias = ConstAddress | _CData
Bytes: TypeAlias = bytes
# None for a null pointer. `Any` spares a check on each string that never is one.
MaybeBytes: TypeAlias = bytes | Any
