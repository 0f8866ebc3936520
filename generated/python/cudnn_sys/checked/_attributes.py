"""Attributes that C passes as a `void *`, with a tag for their type and a count."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, ValuesView
from typing import Any, ClassVar, NamedTuple, TypeAlias, TypeVar

from .._loader import Library
from .._runtime import Enum
from . import _memory, _values
from ._objects import Object, Raw, Some, borrowed, keep, pointer, release_others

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
    _library: ClassVar[Library]
    _widest: ClassVar[int]
    _error: ClassVar[type[Exception]]
    _holdings: ClassVar[Sequence[Holding]] = ()
    _required: ClassVar[Mapping[Any, Enum]] = {}  # An attribute, by the kind.
    _uncounted: ClassVar[Mapping[Any, int]] = {}  # The room to give each instead.
    _tags: ClassVar[dict[type, Tag]]  # For the types that select their own.
    _setter: ClassVar[Callable[..., None]]
    _getter: ClassVar[Callable[..., None]]

    @classmethod
    def _label(cls, name: int) -> str:
        """How errors name an attribute."""
        if type(name) is cls._names and name.name:
            return name.name
        return repr(cls._names(_values.enum(name, cls._names, "name")))

    def _only(self, name: int, values: Sequence[Value]) -> Value:
        if len(values) != 1:
            label = self._label(name)
            raise ValueError(f"{label} has {len(values)} values; read it as an array")
        return values[0]

    def _room(self, tag: Tag, count: int) -> Any:
        """Some attributes ignore the tag, so there is room for values of any type."""
        each = math.ceil(self._widest / ctypes.sizeof(tag.ctype))
        return (tag.ctype * (max(count, _values.ROOM) * each))()

    def _write(self, name: int, tag: Tag, items: Sequence[Any]) -> None:
        buffer = self._room(tag, len(items))
        buffer[: len(items)] = items
        self._setter(*self._about(name), tag.value, len(items), buffer)

    def _about(self, name: int) -> tuple[Any, int]:
        own = pointer(self, type(self), type(self).__name__)
        value = _values.enum(name, self._names, "name")
        if self._library.may_lack:
            self._library.require_value(self._names.__name__, value)
        return own, value

    def _count(self, name: int, tag: Tag, capacity: int = 0, into: Any = None) -> int:
        count = ctypes.c_int64()
        self._getter(*self._about(name), tag.value, capacity, ctypes.byref(count), into)
        return count.value

    def _capacity(self, name: int, tag: Tag) -> int:
        try:
            return self._count(name, tag) or self._uncounted.get(name, 0)
        except self._error:
            # Some that hold one value refuse to be counted. Reading shows a real fault.
            return 1

    def _admit(self, name: int, kind: Enum | None) -> None:
        """The library takes any descriptor for one of the kind that it expects."""
        for names, kinds in self._holdings:
            if kind is not None and name in names and kind not in kinds:
                expected = f"{kinds[0]!r}{' or the like' * (len(kinds) > 1)}"
                raise TypeError(
                    f"{self._label(name)} holds a {expected}, not a {kind!r}"
                )

    def _read(self, name: int, tag: Tag) -> Any:
        capacity = self._capacity(name, tag)
        buffer = self._room(tag, capacity)
        count = self._count(name, tag, capacity, buffer) if capacity > 0 else 0
        return buffer[: max(0, min(count, capacity))]

    def _set_numbers(self, name: int, tag: Tag, value: Any) -> None:
        label = self._label(name)
        is_several = type(value) is not int and isinstance(value, Iterable)
        items = _values.listed(value, label) if is_several else [value]
        self._write(name, tag, [_values.number(e, tag.ctype, label) for e in items])

    def _set_text(self, name: int, tag: Tag, value: str) -> None:
        self._write(name, tag, _values.string(value, self._label(name)) + b"\0")

    def _get_text(self, name: int, tag: Tag) -> str:
        return _values.text(self._read(name, tag).partition(b"\0")[0])

    def _set_pointers(self, name: int, tag: Tag, value: Any) -> None:
        items, label = several(value), self._label(name)
        addresses = [_memory.address(each, label, nullable=True) for each in items]
        keep(self, name, items)
        self._write(name, tag, addresses)
        if any(addresses):  # Null never replaces kept memory.
            release_others(self, name, items)

    def _set_tagged(self, name: int, value: Any) -> None:
        items, label = several(value), self._label(name)
        kinds = {type(each) for each in items}
        if len(kinds) != 1:
            raise ValueError(f"{label} needs at least one value, all of one type")
        tag = self._tag_of(name, kinds.pop())
        match items[0]:
            case Object() as first:
                self._about(name)
                pointers = [pointer(each, type(first), label) for each in items]
                for each in pointers:
                    self._admit(name, each.state.kind)
                # Setting an attribute again may add to it, so nothing is let go.
                for each in pointers:
                    keep(self, name, each)
                self._write(name, tag, pointers)
            case Enum():
                for each in items if self._library.may_lack else ():
                    self._library.require_value(type(each).__name__, each)
                self._set_numbers(name, tag, items)
            case _:
                self._write(name, tag, items)

    def _get_tagged(self, name: int, kind: Any) -> tuple[Any, ...]:
        if not isinstance(kind, type):
            raise TypeError(f"kind must be a class, not {kind!r}")
        if issubclass(kind, Attributed):
            raise TypeError(f"read {self._label(name)} with get_descriptors()")
        items = self._read(name, self._tag_of(name, kind))
        if issubclass(kind, Object):
            return tuple(borrowed(kind, each, self) for each in items)
        return tuple(map(kind, items) if issubclass(kind, Enum) else items)

    def _get_filled(
        self, name: int, create: Callable[[], Some], limit: int | None
    ) -> tuple[Some, ...]:
        tag = self._tag_of(name, type(self))
        capacity = self._capacity(name, tag)
        if limit is not None:
            capacity = min(capacity, _values.count(limit, ctypes.c_int64, "limit"))
        made = [create() for _ in range(capacity)]
        slots = self._room(tag, capacity)
        for position, each in enumerate(made):
            self._admit(name, each._state.kind)
            slots[position], each._state.unfinished = each._pointer, False
            keep(each, "source", self)
        count = self._count(name, tag, capacity, slots) if made else 0
        found = (
            each if slot == each._pointer else borrowed(type(each), slot, self)
            for each, slot in zip(made[:count], slots, strict=False)
        )
        return tuple(each for each in found if each is not None)

    def _tag_of(self, name: int, kind: type) -> Tag:
        for each in kind.__mro__:
            if each in self._tags:
                return self._tags[each]
        raise TypeError(
            f"{kind.__name__} does not tell the type of {self._label(name)}: numbers, "
            "strings and pointers have calls of their own, such as set_i64 and get_i64"
        )


def note_kind(descriptor: Attributed[Any], kind: Enum) -> None:
    """A kind without a name is from a newer library, and we know no rules for it."""
    if kind.name:
        descriptor._state.kind, descriptor._state.unfinished = kind, True


def complete(value: object, kind: type[Attributed[Any]], name: str) -> Any:
    """A descriptor that is about to be finalized."""
    found = pointer(value, kind, name)
    state = found.state
    needed = kind._required.get(state.kind) if state.unfinished else None
    if needed is not None and all(
        e.state.unfinished for e in state.kept.get(needed, ())
    ):
        raise ValueError(f"{name} needs a finalized descriptor as its {needed!r}")
    return found


def several(value: Any) -> list[Any]:
    """Not any iterable: an array is one value."""
    is_several = isinstance(value, list | tuple | ValuesView | Iterator)
    return list(value) if is_several else [value]
