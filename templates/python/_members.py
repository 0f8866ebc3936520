"""What ctypes lacks for C's rarer structs, and for variables and variable arguments."""

from __future__ import annotations

import ctypes
import sys

from ._loader import LibraryError
from ._runtime import has_data_model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, NoReturn, TypeVar

    Record = TypeVar("Record", bound=ctypes.Structure | ctypes.Union)

NARROW = "?bBhH"  # The codes of ctypes' integers that are narrower than an `int`.
WORD_BITS = 8 * ctypes.sizeof(ctypes.c_void_p)
# Each keeps alive what is assigned to it, such as a string, so it must live on too.
VARIABLES: dict[tuple[int, type], Any] = {}


def bytes_of(record: Any) -> memoryview:
    return memoryview(
        (ctypes.c_ubyte * ctypes.sizeof(record)).from_buffer(record)
    ).cast("B")


def write_bits(record: Any, start: int, width: int, value: int) -> None:
    span = bytes_of(record)[start // 8 : (start + width + 7) // 8]
    mask = (1 << width) - 1 << start % 8
    word = int.from_bytes(span, "little") & ~mask | value << start % 8 & mask
    span[:] = word.to_bytes(len(span), "little")


class Bits:
    """A bit-field. As in C, a value that is too wide loses its high bits."""

    def __init__(self, kind: Any, start: int, width: int, signed: bool = False) -> None:
        self.kind, self.start, self.width, self.signed = kind, start, width, signed

    def __get__(self, record: Any, owner: object = None) -> Any:
        if record is None:
            return self
        start, width = self.start, self.width
        span = bytes_of(record)[start // 8 : (start + width + 7) // 8]
        value = int.from_bytes(span, "little") >> start % 8 & (1 << width) - 1
        is_negative = self.signed and value >> width - 1
        return self.kind(value - (1 << width) if is_negative else value)

    def __set__(self, record: Any, value: int) -> None:
        number = bool(value) if self.kind is bool else value.__index__()
        write_bits(record, self.start, self.width, number)


class Elsewhere:
    """A field whose place is not known on this platform."""

    def __get__(self, record: Any, owner: object = None) -> Any:
        return self if record is None else refuse_platform(type(record))

    def __set__(self, record: Any, value: object) -> None:
        refuse_platform(type(record))


def refuse_platform(record: type) -> NoReturn:
    message = f"{record.__name__} has another layout here. Generate with --triple."
    raise NotImplementedError(message)


def store_fields(record: Any, model: tuple[int, int], fields: dict[str, Any]) -> None:
    """Give a record its stored fields: each is `Bits`, or a type and an offset."""
    is_known = has_data_model(*model) and sys.byteorder == "little"
    record._stored_ = fields
    # An instance keeps alive what each field points to, by the field's number.
    for number, (name, field) in enumerate(fields.items(), len(vars(record))):
        if not is_known:
            field = Elsewhere()
        elif not isinstance(field, Bits):
            field = placed(number, *field)
        setattr(record, name, field)


def placed(number: int, ctype: Any, offset: int) -> Any:
    """One of ctypes' own fields, with this number and at this offset."""

    class Carrier(ctypes.Structure):
        _layout_, _pack_ = "ms", 1
        _fields_ = (
            *[("empty", ctypes.c_ubyte * 0)] * number,
            ("gap", ctypes.c_ubyte * offset),
            ("field", ctype),
        )

    return Carrier.field


class Elements:
    """An array of no length, which is indexed and sliced as a pointer is."""

    def __getitem__(self: Any, index: Any) -> Any:
        return first_of(self)[index]

    def __setitem__(self: Any, index: Any, value: Any) -> None:
        first_of(self)[index] = value

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> NoReturn:
        raise TypeError("only C knows this array's length, so slice it: [:n]")

    __iter__ = __bytes__ = __len__


def first_of(array: Any) -> Any:
    return ctypes.cast(ctypes.addressof(array), ctypes.POINTER(array._type_))


class Flexible:
    """A flexible array member."""

    def __init__(self, field: Any, element: Any) -> None:
        self.field = field
        members = {"_type_": element, "_length_": 0}
        array: Any = type("Flexible", (Elements, ctypes.Array), members)
        # ctypes adds these to an array of `char`, and they would be empty.
        array.value = array.raw = property(Elements.__len__)
        self.array = array

    def __get__(self, record: Any, owner: object = None) -> Any:
        if record is None:
            return self.field
        return self.array.from_buffer(record, self.field.offset)

    def __set__(self, record: Any, value: object) -> None:
        raise TypeError("only C knows this array's length, so set its elements")


def read_as_flexible(record: type, field: str, element: Any) -> None:
    if not isinstance(placement := getattr(record, field), Elsewhere):
        setattr(record, field, Flexible(placement, element))


def initialized(
    record: type[Record],
    size: int,
    stores: Sequence[tuple[int, int, int | bytes]],
) -> Record:
    """A new record. Each store is a first bit, a width, and a number or a string."""
    if ctypes.sizeof(record) != size or sys.byteorder != "little":
        refuse_platform(record)
    made = record()
    for start, width, value in stores:
        if isinstance(value, bytes):  # A constant of the module, which keeps it alive.
            value = ctypes.cast(ctypes.c_char_p(value), ctypes.c_void_p).value or 0
        write_bits(made, start, width, value)
    return made


def variable(library: Any, name: str, ctype: Any, *, by_address: bool = False) -> Any:
    """The library's variable itself, or with `by_address` a pointer to it."""
    symbol, _ = library.signatures[name]
    if not library.is_available(name):
        raise LibraryError(f"{library.load()} has no variable {symbol}")
    address = ctypes.addressof(ctypes.c_char.in_dll(library.open(), symbol))
    if by_address:
        return ctypes.cast(address, ctype)
    return VARIABLES.setdefault((address, ctype), ctype.from_address(address))


def promoted(values: Sequence[object]) -> list[object]:
    """What C passes for the arguments in the place of `...`."""
    return [promote(each) for each in values]


def promote(value: Any) -> object:
    if isinstance(value, ctypes.c_char):
        value = value.value[0]
    elif isinstance(value, ctypes._SimpleCData) and value._type_ in f"{NARROW}f":  # type: ignore[attr-defined]
        value = value.value
    if isinstance(value, float):
        return ctypes.c_double(value)
    if isinstance(value, int):
        # An argument takes up a whole word, so C may read this as `int` or as `long`.
        if not -(1 << WORD_BITS - 1) <= value < 1 << WORD_BITS:
            raise OverflowError(f"{value} does not fit in {WORD_BITS} bits")
        return ctypes.c_ssize_t(value)
    if isinstance(value, str):
        raise TypeError("C takes bytes, not str")
    if isinstance(value, ctypes.Structure | ctypes.Union):
        raise TypeError("pass a struct in the place of `...` with ctypes.byref")
    return value
