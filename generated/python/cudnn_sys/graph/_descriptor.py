"""What the typed descriptors share: setting and reading attributes from a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from ..checked import _attributes, _values
from ..checked._objects import kind_of, opened
from ._terms import CLASHES, Untyped, unsupported

if TYPE_CHECKING:
    from typing_extensions import Self

Value = TypeVar("Value")


class Type(NamedTuple):
    """One type of value. `form` is number, text, pointer, enum, record or object."""

    form: str
    python: Any
    tag: Any
    ctype: Any

    @property
    def tagged(self) -> _attributes.Tag:
        return _attributes.Tag(self.tag, self.ctype)

    def takes(self, value: object) -> bool:
        if self.form == "pointer":  # The checked layer says what device memory is.
            return True
        if self.python is int:
            return hasattr(value, "__index__") and not isinstance(value, bool)
        if self.python is float:
            return hasattr(value, "__float__")
        return isinstance(value, self.python)


class Attribute(NamedTuple):
    name: Any
    types: Sequence[Type]  # A value gets the first that takes it.
    many: bool = False
    required: bool = False
    holds: Sequence[str] = ()  # The classes of the descriptors that it takes.
    flow: str = "reads"  # What an operation does with the tensor: or writes, updates.
    below: int = 0  # If not 0, a limit that the library indexes with, unchecked.
    # With ["graph", "handle"], it is required unless `graph` was given a `handle`.
    required_unless: Sequence[str] = ()


class Descriptor(Untyped):
    """A descriptor of one kind, which is finalized as it is made."""

    _own_kind: ClassVar[Any] = None
    _table: ClassVar[Mapping[str, Attribute]] = {}
    _needs_one_of: ClassVar[Sequence[str]] = ()
    _by_name: ClassVar[dict[str, type[Descriptor]]] = {}
    _by_kind: ClassVar[dict[Any, type[Descriptor]]] = {}

    def __init_subclass__(cls) -> None:
        cls._by_name.setdefault(cls.__name__, cls)
        if cls._own_kind is not None:
            cls._by_kind.setdefault(cls._own_kind, cls)

    def __init__(self) -> None:
        raise TypeError(f"only the library makes a {type(self).__name__}")

    @classmethod
    def of(cls, descriptor: Untyped) -> Self:
        """A typed reference to a descriptor that was made attribute by attribute."""
        pointer = opened(descriptor, Untyped, "descriptor")
        if not issubclass(class_of(descriptor), cls):
            found = class_of(descriptor).__name__
            raise TypeError(f"descriptor is a {found}, not a {cls.__name__}")
        return cls._sharing(pointer)

    def _make(self, **values: Any) -> None:
        Untyped.__init__(self, self._own_kind)
        for name, value in values.items():
            attribute, label = self._table[name], f"{name} of {type(self).__name__}"
            if value is not None or attribute.required:
                items = _values.listed(value, label) if attribute.many else [value]
                if items or attribute.required:
                    self._store(attribute, items, label)
        self._check_complete(values)
        self.finalize()

    def _check_complete(self, values: Mapping[str, Any]) -> None:
        """Refuse the omissions that the library crashes on."""
        own, choices = type(self).__name__, self._needs_one_of
        if choices and all(values[each] is None for each in choices):
            raise TypeError(f"{own} needs {' or '.join(choices)}")
        for name, value in values.items():
            if value is None and (unless := self._table[name].required_unless):
                holder, other = unless
                kind = self._by_name[self._table[holder].holds[0]]
                if kind._table[other].name not in values[holder]._state.kept:
                    raise TypeError(f"{own} needs {name}, as {holder} has no {other}")

    def _store(self, attribute: Attribute, items: list[Any], label: str) -> None:
        if not items:
            raise ValueError(f"{label} needs at least one value")
        name, type_ = attribute.name, type_for(attribute, items, label)
        for each in items:
            if type_.form == "enum" and each.name is None:
                raise ValueError(f"{label} is {each!r}, which has no enumerator")
            if attribute.below:
                _values.count(each, type_.ctype, label, most=attribute.below - 1)
        if type_.form == "number":
            plain = [e.value if isinstance(e, type_.ctype) else e for e in items]
            self._set_numbers(name, type_.tagged, plain)
        elif type_.form == "text":
            self._set_text(name, type_.tagged, items[0])
        elif type_.form == "pointer":
            self._set_pointers(name, type_.tagged, items)
        elif type_.python is Untyped:
            descriptors = [held(attribute, each, label) for each in items]
            refuse_clashes(descriptors)
            self._set_tagged(name, descriptors)
        else:
            self._set_tagged(name, items)

    def _load(self, attribute: Attribute) -> tuple[Any, ...]:
        name, type_ = attribute.name, attribute.types[0]
        if type_.form == "text":
            return (self._get_text(name, type_.tagged),)
        if type_.form in ("number", "pointer"):
            return tuple(self._read(name, type_.tagged))
        if type_.python is not Untyped:
            return self._get_tagged(name, type_.python)
        kind = self._by_name[attribute.holds[0]]
        found = self._get_filled(name, partial(Untyped, kind._own_kind), None)
        return tuple(kind._sharing(each._pointer) for each in found)


class Operation(Descriptor):
    """A descriptor that an operation graph takes."""


class Getter(Generic[Value]):
    """Reads the attribute of the same name from the library."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, descriptor: Descriptor | None, owner: type) -> Value:
        found: Any = self
        if descriptor is not None:
            attribute = descriptor._table[self.name]
            found = descriptor._load(attribute)
            if not attribute.many:
                found = descriptor._only(attribute.name, found)
        return found  # type: ignore[no-any-return]

    def __set__(self, descriptor: Descriptor, value: NoValue) -> None:
        raise AttributeError(f"{self.name} cannot change once it is finalized")


class NoValue:
    """Nothing is one, so a type checker refuses every assignment to a getter."""


def class_of(descriptor: Untyped) -> type[Untyped]:
    """A kind that these bindings do not know has no class of its own."""
    return Descriptor._by_kind.get(descriptor._state.kind, type(descriptor))


def type_for(attribute: Attribute, items: list[Any], label: str) -> Type:
    """A number of ctypes, such as `c_double(1)`, chooses among several types."""
    for type_ in attribute.types:
        is_chosen = type_.form == "number" and isinstance(items[0], type_.ctype)
        if is_chosen or all(map(type_.takes, items)):
            return type_
    wrong = next((e for e in items if not attribute.types[0].takes(e)), items[0])
    raise wrong_type(attribute, kind_of(wrong), label)


def held(attribute: Attribute, value: Untyped, label: str) -> Untyped:
    pointer = opened(value, Untyped, label)
    allowed = tuple(Descriptor._by_name[each] for each in attribute.holds)
    is_known = value._state.kind in Descriptor._by_kind
    if allowed and is_known and not issubclass(class_of(value), allowed):
        raise wrong_type(attribute, class_of(value).__name__, label)
    return Untyped._sharing(pointer)


def refuse_clashes(descriptors: Sequence[Untyped]) -> None:
    kinds = {each._state.kind for each in descriptors}
    for first, second, message in CLASHES:
        if first in kinds and second in kinds:
            raise unsupported(message)


def wrong_type(attribute: Attribute, found: str, label: str) -> TypeError:
    others = (e.python.__name__ for e in attribute.types if e.python is not Untyped)
    expected = " or ".join(dict.fromkeys([*attribute.holds, *others]))
    return TypeError(f"{label} takes {expected or 'a descriptor'}, not {found}")
