"""What a graph's methods accept, and the one list operation that tuples lack."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from typing import Any

from .._runtime import Enum
from ..checked import _values
from ..checked._objects import kind_of
from ..checked._values import real as real
from ._base import GraphBase
from ._tensor import Tensor


def integer(value: Any, name: str) -> int:
    return _values.integer(value, ctypes.c_int64, name)


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool):
        raise TypeError(f"{name} must be True or False, not {kind_of(value)}")
    return value


def member(value: Any, kind: type[Enum], name: str) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {kind_of(value)}")
    return value


def integers(values: Any, name: str) -> tuple[int, ...]:
    """One integer stands for a list of one."""
    if not isinstance(values, Iterable):
        return (integer(values, name),)
    place = f"an element of {name}"
    return tuple(integer(each, place) for each in _values.listed(values, name))


def reals(values: Any, name: str) -> tuple[float, ...]:
    place = f"an element of {name}"
    return tuple(real(each, place) for each in _values.listed(values, name))


def tensors(graph: GraphBase, values: Any, name: str) -> tuple[Tensor, ...]:
    place = f"an element of {name}"
    return tuple(graph._own(each, place) for each in _values.listed(values, name))


def operand(graph: GraphBase, value: Any, name: str) -> Tensor | float:
    if isinstance(value, Tensor):
        return graph._own(value, name)
    # An array of one element converts to a float too, and would be read just once.
    if hasattr(value, "__dlpack__") or not hasattr(value, "__float__"):
        expected = "a graph's Tensor or a number"
        raise TypeError(f"{name} must be {expected}, not {kind_of(value)}")
    return float(value)


def replaced(values: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    changed = list(values)
    changed[index] = value
    return tuple(changed)
