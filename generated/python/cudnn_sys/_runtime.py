"""What ctypes lacks to mirror C: open enums, handles, null callbacks, C arithmetic."""

from __future__ import annotations

import ctypes
import os
import sys

TYPE_CHECKING = False  # Importing `typing` would double the time to import the package.
if TYPE_CHECKING:
    from collections.abc import Callable
    from ctypes import _CFunctionType as FunctionPointer
    from typing import Any, ClassVar, TypeVar

    from typing_extensions import Self
    from typing_extensions import deprecated as deprecated

    E = TypeVar("E", bound="Enum")
else:
    FunctionPointer = ctypes._CFuncPtr

    def deprecated(note: str) -> Callable[[Any], Any]:
        """Type checkers and editors report uses. Calls stay silent, and fast."""

        def mark(item: Any) -> Any:
            item.__deprecated__ = note
            return item

        return mark


CDECL = 1
GAP = "gap "  # Starts the name of a field that only takes up room.
CHAR_IS_SIGNED = sys.platform != "linux" or os.uname().machine.startswith(
    ("x86", "i386", "i686", "mips", "loongarch")
)
c_plain_char = ctypes.c_byte
if not TYPE_CHECKING and not CHAR_IS_SIGNED:
    c_plain_char = ctypes.c_ubyte


class Member:
    """Stands for an enumerator in the body of its class."""

    def __init__(self, value: int, name: str = "") -> None:
        self.value = value
        self.name = name

    if TYPE_CHECKING:

        def __get__(self, instance: object, owner: type[E]) -> E: ...


class Known(dict):  # type: ignore[type-arg]
    """An enum's members by value, with a nameless one for any other value."""

    enum: type[Enum]

    def __missing__(self, value: int) -> Enum:
        return int.__new__(self.enum, value)


class Enum(int):
    """An `int` with a name. It is open: a value that the header lacks has no name."""

    name: str | None = None
    _known: ClassVar[dict[int, Self]]
    _zero: ClassVar[Self]  # Success, the usual result. It saves a look-up.
    __members__: ClassVar[dict[str, Self]]

    def __init_subclass__(cls) -> None:
        known = cls._known = Known()
        known.enum = cls
        cls.__members__ = {}
        for attribute, declared in list(vars(cls).items()):
            if isinstance(declared, Member):
                member: Any = int.__new__(cls, declared.value)
                member.name = declared.name or attribute
                cls.__members__[member.name] = member
                known.setdefault(declared.value, member)
                setattr(cls, attribute, member)
        cls._zero = known[0]

    def __new__(cls, value: int = 0) -> Self:
        return cls._known[value.__index__()]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (int(self),)

    @property
    def value(self) -> int:
        return int(self)

    def __repr__(self) -> str:
        return self.name or f"{type(self).__name__}({int(self)})"

    # A number, as for any int, so that code that writes one to a file still works.
    def __str__(self) -> str:
        return int.__repr__(self)


class Handle(ctypes.c_void_p):
    """A handle. A function that takes one kind of handle refuses the others.

    `T(address)` makes one from an address, and `int(handle)` gives that back.
    """

    def __int__(self) -> int:
        return self.value or 0

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.value == self.value

    def __hash__(self) -> int:
        return hash(self.value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({int(self):#x})"


def signature(ctype: Any) -> Any:
    """What is equal for two types that C would let stand for each other."""
    if not isinstance(ctype, CallbackType):
        return ctype
    types = getattr(ctype, "_restype_", ...), *getattr(ctype, "_argtypes_", ())
    return tuple(map(signature, types))


def returning(ctype: Any, function: Callable[..., Any]) -> Callable[..., object]:
    """ctypes gives C garbage for a pointer that is no integer, and after an error."""
    kept: dict[int | None, object] = {}  # C may use a result long after the call.

    def address_of(result: Any) -> int | None:
        if isinstance(result, ctypes.Structure | ctypes.Union):
            result = ctypes.pointer(result)
        elif isinstance(result, str):
            raise TypeError("a callback returns bytes, not str")
        address = ctypes.cast(result, ctypes.c_void_p).value
        if not isinstance(result, int | ctypes.c_void_p):
            # Not in place of an earlier one, which may be the owner of the memory.
            kept.setdefault(address, result)
        return address

    def call(*arguments: object) -> object:
        try:
            result = function(*arguments)
            is_pointer = ctype is ctypes.c_void_p
            return address_of(result) if is_pointer else ctype(result).value
        except Exception:
            sys.excepthook(*sys.exc_info())
            return 0

    return call


if TYPE_CHECKING:
    CallbackType = type
    CallbackBase = FunctionPointer
else:

    class CallbackType(type(FunctionPointer)):
        def __instancecheck__(cls, value):
            """ctypes asks this of an argument, and of a value for a field."""
            is_ours = type.__instancecheck__(cls, value)
            return is_ours or signature(type(value)) == signature(cls)

    class CallbackBase(FunctionPointer, metaclass=CallbackType):
        _flags_ = CDECL

        def __new__(cls, *given):
            is_function = len(given) == 1 and callable(given[0])
            if is_function and cls._restype_ is not None:
                given = (returning(cls._restype_, given[0]),)
            return super().__new__(cls, *given)


class Callback(CallbackBase):
    """A function pointer. Keep it alive for as long as the library may call it."""

    _flags_ = CDECL

    @classmethod
    def from_param(cls, value: object) -> Any:
        if value is None or isinstance(value, cls):
            return value
        raise TypeError(f"expected None or a {cls.__name__}, which wraps a function")


class EnumField:
    """Makes a field of a struct read as its enum, not as a bare `int`."""

    def __init__(self, field: Any, enum: Any) -> None:
        self.field = field
        self.enum = enum

    def __get__(self, record: object, owner: object = None) -> Any:
        if record is None:
            return self.field
        return self.enum._known[self.field.__get__(record)]

    def __set__(self, record: object, value: int) -> None:
        self.field.__set__(record, value)


def read_as_enum(record: type, field: str, enum: type[int]) -> None:
    """The enum may be that of other bindings, which have an `Enum` of their own."""
    setattr(record, field, EnumField(getattr(record, field), enum))


def aligned_to(size: int) -> Any:
    """A field without bytes that raises a struct's alignment."""
    types = {1: ctypes.c_int8, 2: ctypes.c_int16, 4: ctypes.c_int32, 8: ctypes.c_int64}
    return types.get(size, ctypes.c_longdouble) * 0


def as_words(record: Any) -> Any:
    """Passes a record as integers, if ctypes would describe it wrongly to libffi."""
    word = aligned_to(ctypes.alignment(record))._type_

    class Words(ctypes.Structure):
        _fields_ = (("words", word * (ctypes.sizeof(record) // ctypes.sizeof(word))),)

        @classmethod
        def from_param(cls, value: object) -> Any:
            return cls.from_buffer_copy(record.from_param(value))

        def _check_retval_(self) -> Any:
            return record.from_buffer_copy(self)

    return Words


def const_bytes(element: Any) -> Any:
    """A pointer to bytes that C only reads, which also takes `bytes`."""
    pointer: Any = ctypes.POINTER(element)

    def from_param(given: object) -> object:
        return given if isinstance(given, bytes) else pointer.from_param(given)

    members = {"_type_": element, "from_param": staticmethod(from_param)}
    return type(pointer)(pointer.__name__, (pointer,), members)


def has_data_model(pointer_size: int, long_size: int) -> bool:
    here = ctypes.sizeof(ctypes.c_void_p), ctypes.sizeof(ctypes.c_long)
    return here == (pointer_size, long_size)


def check_layout(record: Any, size: int, align: int, offsets: list[int]) -> None:
    """Compare ctypes' layout with the C compiler's."""
    names = [name for name, _ in record._fields_ if not name.startswith(GAP)]
    placed = [getattr(record, name).offset for name in names]
    alignment = getattr(record, "_aligned_to_", ctypes.alignment(record))
    found = ctypes.sizeof(record), alignment, placed[: len(offsets)]
    if found != (size, align, offsets):
        raise ImportError(
            f"ctypes lays {record.__name__} out as {found} (size, alignment, offsets), "
            f"and C as {(size, align, offsets)}"
        )


def require(ctype: Any, value: int) -> None:
    if ctype(value).value != value:
        raise OverflowError(f"{value} does not fit a {ctype.__name__}")


def wrap(ctype: Any, value: int) -> int:
    return int(ctype(value).value)


def divide(left: int, right: int) -> int:
    """C rounds toward zero, and Python down."""
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


def remainder(left: int, right: int) -> int:
    return left - divide(left, right) * right
