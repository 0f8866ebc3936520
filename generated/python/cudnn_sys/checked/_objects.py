"""Handles that know their owner, and what the library holds on to through them."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

from .._runtime import Handle

if TYPE_CHECKING:
    from typing_extensions import Self

Raw = TypeVar("Raw", bound=Handle)
Kept = dict[object, list[Any]]

# What was kept by handles that have been given away, and may still be pointed to.
_abandoned: list[Kept] = []


class Object(Generic[Raw]):
    """A handle, closed by `close()`, by leaving a `with` block or by collection.

    The C object is destroyed with the last reference to `_pointer`. A call in progress
    holds one, and so does each object that points to this one, so neither can dangle.
    """

    _kind: type[Raw]
    _destroy: Callable[[Raw], None]
    # None once closed. Else a `Raw` that carries what is known of the C object: `kept`,
    # `finalizer`, `half_set`, its `kind`, and whether it is surely `unfinished`.
    _pointer: Any = None

    @classmethod
    def from_raw(cls, raw: Raw, *, owned: bool = False) -> Self:
        """Wrap a handle of the raw layer. Only an owned one is ever destroyed."""
        if not isinstance(raw, cls._kind):
            raise TypeError(f"raw must be a {cls._kind.__name__}, not {kind_of(raw)}")
        if not raw:
            raise ValueError("raw is a null handle")
        pointer: Any = cls._kind(raw.value)
        pointer.kept, pointer.finalizer = {}, None
        pointer.half_set, pointer.kind, pointer.unfinished = False, None, False
        if owned:
            # Held from outside, `kept` outlives its keeper even in cyclic garbage.
            end = partial(destroy, cls._destroy, cls._kind(raw.value), pointer.kept)
            pointer.finalizer = weakref.finalize(pointer, end)
            pointer.finalizer.atexit = False  # The driver may be gone by then.
        return cls._sharing(pointer)

    @classmethod
    def _sharing(cls, pointer: Any) -> Self:
        shared = object.__new__(cls)
        shared._pointer = pointer
        return shared

    @property
    def raw(self) -> Raw:
        """The handle for the raw layer, valid while this object is open."""
        lent = opened(self, type(self), type(self).__name__)
        lent.half_set = lent.unfinished = False  # The raw layer may set it unseen.
        return self._kind(lent.value)

    def into_raw(self) -> Raw:
        """Close this object, and leave it to the caller to destroy the handle."""
        raw = self.raw
        if self._pointer.finalizer:
            self._pointer.finalizer.detach()
        if self._pointer.kept:
            _abandoned.append(self._pointer.kept)
        self.close()
        return raw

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
        state = "closed" if self.closed else f"{int(self._pointer):#x}"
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


def destroy(function: Callable[[Any], None], raw: Handle, kept: Kept) -> None:
    function(raw)
    kept.clear()


def kind_of(value: object) -> str:
    return "None" if value is None else type(value).__name__


def opened(value: object, kind: type[Object[Any]], name: str) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {kind_of(value)}")
    found = value._pointer
    if found is None:
        raise ValueError(f"{name} is closed")
    return found


def pointer(value: object, kind: type[Object[Any]], name: str) -> Any:
    """A setter that fails may have stored values that the library later divides by."""
    found = opened(value, kind, name)
    if found.half_set:
        raise ValueError(f"setting {name} has failed: set it again first")
    return found


def optional(value: object, kind: type[Object[Any]], name: str) -> Any:
    return None if value is None else pointer(value, kind, name)


def keep(owner: Object[Any], slot: object, value: object, *, replace: bool) -> None:
    """Keep a value alive for as long as the owner is.

    Only a call that succeeds is known to have let go of what the slot held.
    """
    held = value._pointer if isinstance(value, Object) else value
    others = [] if replace else owner._pointer.kept.get(slot, [])
    owner._pointer.kept[slot] = [held, *(each for each in others if each is not held)]


def borrowed(kind: type[Some], raw: Any, owner: Object[Any]) -> Some | None:
    """A handle that a getter returned: another reference to one that `owner` keeps."""
    if not raw:
        return None
    for values in owner._pointer.kept.values():
        for each in values:
            if isinstance(each, kind._kind) and each == raw and hasattr(each, "kept"):
                return kind._sharing(each)
    view = kind.from_raw(raw)
    keep(view, "source", owner, replace=True)
    return view
