"""Handles that know their owner, and what the library holds on to through them."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Callable
from ctypes import c_void_p
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar, cast

if TYPE_CHECKING:
    from typing_extensions import Self

Raw = TypeVar("Raw")
Kept = dict[object, list[Any]]

# What was kept by handles that have been given away, and may still be pointed to.
_abandoned: list[Kept] = []


class State:
    """What is known of one C object. It can be read after the object is closed."""

    __slots__ = (
        *("__weakref__", "address", "destroy"),
        *("half_set", "kept", "kind", "unfinished"),
    )

    def __init__(self, address: int, destroy: Callable[[], None] | None) -> None:
        self.address = address
        self.destroy = destroy
        self.kept: Kept = {}
        self.half_set = False  # The last call that set all of it has failed.
        self.kind: Any = None  # Of a descriptor with attributes, where that is known.
        self.unfinished = False  # It is known not to be finalized.

    def end(self) -> None:
        if self.destroy:
            self.destroy()
        self.kept.clear()


class Object(Generic[Raw]):
    """A handle, closed by `close()`, by leaving a `with` block or by collection.

    The C object is destroyed with the last reference to `_pointer`. A call in progress
    holds one, and so does each object that points to this one, so neither can dangle.
    """

    _kind: type[Raw]
    _destroy: Callable[[Raw], None]
    _pointer: Any = None  # A `Raw` that also has the `state`. None once closed.
    _state: State
    _is_checked_handle = True  # Each library's bindings have their own `Object`.

    @classmethod
    def from_raw(cls, raw: Raw, *, owned: bool = False) -> Self:
        """Wrap a handle of the raw layer. Only an owned one is ever destroyed."""
        if not isinstance(raw, cls._kind):
            raise TypeError(f"raw must be a {cls._kind.__name__}, not {kind_of(raw)}")
        if not raw:
            raise ValueError("raw is a null handle")
        return cls._at(address_of(raw), owned)

    @classmethod
    def _raw_at(cls, address: int) -> Raw:
        kind: Any = cls._kind
        # Some handles point to a complete struct, and so have a type of ctypes' own.
        raw = (
            kind(address) if issubclass(kind, c_void_p) else ctypes.cast(address, kind)
        )
        return cast(Raw, raw)

    @classmethod
    def _at(cls, address: int, owned: bool) -> Self:
        pointer: Any = cls._raw_at(address)
        destroy = partial(cls._destroy, cls._raw_at(address)) if owned else None
        pointer.state = State(address, destroy)
        # The finalizer holds the state, so what is kept outlives even cyclic garbage.
        # It does not run at exit, when the driver may be gone.
        weakref.finalize(pointer, pointer.state.end).atexit = False
        return cls._sharing(pointer)

    @classmethod
    def _sharing(cls, pointer: Any) -> Self:
        shared = object.__new__(cls)
        shared._pointer, shared._state = pointer, pointer.state
        return shared

    @property
    def raw(self) -> Raw:
        """The handle for the raw layer, valid while this object is open."""
        lent = opened(self, type(self), type(self).__name__)
        # The raw layer may set it without this layer seeing that.
        self._state.half_set = self._state.unfinished = False
        return self._raw_at(lent.state.address)

    def into_raw(self) -> Raw:
        """Close this object, and leave it to the caller to destroy the handle."""
        lent, state = opened(self, type(self), type(self).__name__), self._state
        state.destroy = None
        if state.kept:
            _abandoned.append(dict(state.kept))
        self.close()
        return self._raw_at(lent.state.address)

    @property
    def closed(self) -> bool:
        return self._pointer is None

    def close(self) -> None:
        """Destroy the handle once nothing points to it. Closing twice does nothing."""
        self._pointer = None

    def __enter__(self) -> Self:
        opened(self, type(self), type(self).__name__)
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")

    def __repr__(self) -> str:
        found = self._pointer
        state = "closed" if found is None else f"{found.state.address:#x}"
        return f"<{type(self).__name__} {state}>"

    def _bytes(self) -> int:
        """The least size of the memory that this describes."""
        return 0

    def _encoding(self) -> str | None:
        """That of the elements of the memory that this describes."""
        return None

    def _bits(self) -> int | None:
        """The width of one such element, or of a whole vector of them."""
        return None

    def _stream(self) -> int | None:
        """The address of the stream on which calls with this object queue work."""
        return None


Some = TypeVar("Some", bound=Object[Any])


def kind_of(value: object) -> str:
    return "None" if value is None else type(value).__name__


def address_of(raw: Any) -> int:
    handle = raw if isinstance(raw, c_void_p) else ctypes.cast(raw, c_void_p)
    return handle.value or 0


def is_handle(value: object) -> bool:
    """Whether it is an `Object`, of this library or of another."""
    return hasattr(value, "_is_checked_handle")


def opened(value: object, kind: type[Object[Any]], name: str) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {kind_of(value)}")
    found = value._pointer
    if found is None:
        raise ValueError(f"{name} is closed")
    return found


def pointer(value: object, kind: type[Object[Any]], name: str) -> Any:
    """A setter that fails may have stored values that the library later divides by."""
    found = value._pointer if isinstance(value, kind) else None
    if found is None or found.state.half_set:
        opened(value, kind, name)
        raise ValueError(f"setting {name} has failed: set it again first")
    return found


def optional(value: object, kind: type[Object[Any]], name: str) -> Any:
    found = value._pointer if isinstance(value, kind) else None
    if found is not None and not found.state.half_set:
        return found
    return None if value is None else pointer(value, kind, name)


def keep(owner: Object[Any], slot: object, value: Any) -> None:
    """Keep a value alive for as long as the owner is, beside what the slot holds."""
    held = value._pointer if is_handle(value) else value
    others = owner._state.kept.setdefault(slot, [])
    if held is not None and not any(each is held for each in others):
        others.append(held)


def release_others(owner: Object[Any], slot: object, value: Any) -> None:
    """Let go of all that a slot holds, except this value."""
    held = owner._state.kept.get(slot, [])
    if is_handle(value):
        held[:] = [e for e in held if getattr(e, "state", None) is value._state]
    else:
        held[:] = [each for each in held if each is value]


def borrowed(kind: type[Some], raw: Any, owner: Object[Any]) -> Some | None:
    """A handle that a getter returned: another reference to one that `owner` keeps."""
    if not raw:
        return None
    for values in list(owner._state.kept.values()):
        for each in values:
            state = (
                getattr(each, "state", None) if isinstance(each, kind._kind) else None
            )
            if state and state.address == address_of(raw):
                return kind._sharing(each)
    view = kind.from_raw(raw)
    keep(view, "source", opened(owner, type(owner), type(owner).__name__))
    return view


def found(handle: Some | None) -> Some:
    if handle is None:
        raise ValueError("the library found nothing")
    return handle
