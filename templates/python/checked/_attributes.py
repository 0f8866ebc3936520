"""Attributes that C passes as a `void *`, with a tag for their type and a count."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, ValuesView
from typing import Any, ClassVar, NamedTuple, TypeAlias, TypeVar

from .._runtime import Enum
from . import _memory, _values
from ._objects import Object, Raw, Some, borrowed, keep, pointer

Tagged: TypeAlias = Enum | ctypes.Structure | Object[Any]
Value = TypeVar("Value")
Several: TypeAlias = Sequence[Value] | ValuesView[Value] | Iterator[Value]


class Tag(NamedTuple):
    value: int
    ctype: Any


class Holding(NamedTuple):
    """Attributes whose values are descriptors of certain kinds."""

    names: Sequence[Enum]
    kinds: Sequence[Enum]


class Attributed(Object[Raw]):
    _names: ClassVar[type[Enum]]
    _widest: ClassVar[int]
    _error: ClassVar[type[Exception]]
    _holdings: ClassVar[Sequence[Holding]] = ()
    _required: ClassVar[Mapping[Any, Enum]] = {}  # An attribute, by the kind.
    _tags: ClassVar[dict[type, Tag]]  # For the types that select their own.
    _setter: ClassVar[Callable[..., None]]
    _getter: ClassVar[Callable[..., None]]

    def _room(self, tag: Tag, count: int) -> Any:
        """Some attributes ignore the tag, so there is room for values of any type."""
        each = math.ceil(self._widest / ctypes.sizeof(tag.ctype))
        return _values.room(tag.ctype, max(count, _values.ROOM) * each)

    def _write(self, name: int, tag: Tag, items: Sequence[Any]) -> None:
        buffer = self._room(tag, len(items))
        buffer[: len(items)] = items
        type(self)._setter(*self._about(name), tag.value, len(items), buffer)

    def _about(self, name: int) -> tuple[Any, int]:
        own = pointer(self, type(self), type(self).__name__)
        return own, _values.enum(name, self._names, "name")

    def _count(self, name: int, tag: Tag, capacity: int = 0, into: Any = None) -> int:
        count = ctypes.c_int64()
        type(self)._getter(*self._about(name), tag.value, capacity, count, into)
        return count.value

    def _capacity(self, name: int, tag: Tag) -> int:
        try:
            return self._count(name, tag)
        except self._error:
            # Some that hold one value refuse to be counted. Reading shows a real fault.
            return 1

    def _admit(self, name: int, kind: Enum | None) -> None:
        """The library takes any descriptor for one of the kind that it expects."""
        for names, kinds in self._holdings:
            if kind is not None and name in names and kind not in kinds:
                expected = f"{kinds[0]!r}{' or the like' * (len(kinds) > 1)}"
                raise TypeError(
                    f"{self._names(name)!r} holds a {expected}, not a {kind!r}"
                )

    def _read(self, name: int, tag: Tag) -> Any:
        capacity = self._capacity(name, tag)
        buffer = self._room(tag, capacity)
        count = self._count(name, tag, capacity, buffer) if capacity > 0 else 0
        return buffer[: max(0, min(count, capacity))]

    def _set_numbers(self, name: int, tag: Tag, value: Any) -> None:
        items = (
            _values.listed(value, "value") if isinstance(value, Iterable) else [value]
        )
        self._write(name, tag, [_values.number(e, tag.ctype, "value") for e in items])

    def _set_text(self, name: int, tag: Tag, value: str) -> None:
        self._write(name, tag, _values.string(value, "value") + b"\0")

    def _get_text(self, name: int, tag: Tag) -> str:
        return _values.text(self._read(name, tag).partition(b"\0")[0])

    def _set_pointers(self, name: int, tag: Tag, value: Any) -> None:
        items = several(value)
        addresses = [_memory.address(each, "value", nullable=True) for each in items]
        self._write(name, tag, addresses)
        keep(self, name, items, replace=True)

    def _set_tagged(self, name: int, value: Any) -> None:
        items = several(value)
        kinds = {type(each) for each in items}
        if len(kinds) != 1:
            raise ValueError("value must hold at least one item, all of one type")
        tag = self._tag_of(*kinds)
        match items[0]:
            case Object() as first:
                self._about(name)
                pointers = [pointer(each, type(first), "value") for each in items]
                for each in pointers:
                    self._admit(name, each.kind)
                # Setting an attribute again may add to it, so nothing is let go.
                for each in pointers:
                    keep(self, name, each, replace=False)
                self._write(name, tag, pointers)
            case Enum():
                self._set_numbers(name, tag, items)
            case _:
                self._write(name, tag, items)

    def _get_tagged(self, name: int, kind: Any) -> tuple[Any, ...]:
        if not isinstance(kind, type):
            raise TypeError(f"kind must be a class, not {kind!r}")
        if issubclass(kind, Attributed):
            raise TypeError("descriptors are read with get_descriptors()")
        items = self._read(name, self._tag_of(kind))
        if issubclass(kind, Object):
            return tuple(borrowed(kind, each, self) for each in items)
        return tuple(map(kind, items) if issubclass(kind, Enum) else items)

    def _get_filled(
        self, name: int, create: Callable[[], Some], limit: int | None
    ) -> tuple[Some, ...]:
        tag = self._tag_of(type(self))
        capacity = self._capacity(name, tag)
        if limit is not None:
            capacity = min(capacity, _values.count(limit, ctypes.c_int64, "limit"))
        made = [create() for _ in range(capacity)]
        slots = self._room(tag, capacity)
        for position, each in enumerate(made):
            self._admit(name, each._pointer.kind)
            slots[position], each._pointer.unfinished = each._pointer, False
            keep(each, "source", self, replace=True)
        count = self._count(name, tag, capacity, slots) if made else 0
        found = (
            each if slot == each._pointer else borrowed(type(each), slot, self)
            for each, slot in zip(made[:count], slots, strict=False)
        )
        return tuple(each for each in found if each is not None)

    def _tag_of(self, kind: type) -> Tag:
        for each in kind.__mro__:
            if each in self._tags:
                return self._tags[each]
        raise TypeError(
            f"{kind.__name__} does not tell an attribute's type: numbers, strings and "
            "pointers have calls of their own, such as set_i64 and get_i64"
        )


Descriptor = TypeVar("Descriptor", bound=Attributed[Any])


def created(descriptor: Descriptor, kind: Enum) -> Descriptor:
    """Note its kind, unless only a newer library knows what that is."""
    if kind.name:
        descriptor._pointer.kind, descriptor._pointer.unfinished = kind, True
    return descriptor


def complete(value: object, kind: type[Attributed[Any]], name: str) -> Any:
    """A descriptor that is about to be finalized."""
    found = pointer(value, kind, name)
    needed = kind._required.get(found.kind) if found.unfinished else None
    if needed is not None and all(e.unfinished for e in found.kept.get(needed, ())):
        raise ValueError(f"{name} needs a finalized descriptor as its {needed!r}")
    return found


def several(value: Any) -> list[Any]:
    """Not any iterable: an array is one value."""
    is_several = isinstance(value, list | tuple | ValuesView | Iterator)
    return list(value) if is_several else [value]


def only(values: Sequence[Value]) -> Value:
    if len(values) != 1:
        raise ValueError(f"the attribute has {len(values)} values; read it as an array")
    return values[0]
