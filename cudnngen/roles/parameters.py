"""The role of a parameter.

A `str` that names a parameter is its C name, and `handle` is a key of `Roles.handles`.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from cudnngen.ir import Direction, Parameter, Type
from cudnngen.roles.lengths import Asked, DataTypeOf, Length, Span
from cudnngen.roles.names import Name

# What the caller supplies.


@dataclass(frozen=True)
class Value:
    """A number or an enum. Its type, like every type here, has no `const`."""

    type: Type
    is_address: bool = False  # An integer that holds an address, which is trusted.


@dataclass(frozen=True)
class Object:
    """A handle that the library created, which must be open."""

    handle: str
    mutated: bool = False  # The call changes it: a setter's target, or one it fills.
    nullable: bool = False
    # The parameter whose object points to this one after the call, and so keeps it.
    kept_by: str | None = None
    # The call sets all of it, and may store values that it then rejects. After a
    # failure, refuse the object in every call but one that rewrites it.
    rewritten: bool = False
    was_required: bool = False  # Callers from before it was nullable must still build.


@dataclass(frozen=True)
class Objects:
    """A host array of handles. The other fields are those of `InArray`."""

    handle: str
    length: Length | None
    counter: str | None


@dataclass(frozen=True)
class Foreign:
    """Another library's handle, such as a stream. It may be null."""

    type: Type
    kept_by: str | None = None  # As for `Object`, where the language can.
    is_stream: bool = False


@dataclass(frozen=True)
class InArray:
    """A host array of numbers, enums or structs, read during the call."""

    element: Type
    length: Length | None  # Refuse any other length. None where it sets a `Count`.
    counter: str | None  # The integer parameter that the length follows from, if any.


@dataclass(frozen=True)
class InRecord:
    """One struct on the host, read during the call."""

    type: Type
    by_value: bool = False
    nullable: bool = False


@dataclass(frozen=True)
class InNumber:
    """One number on the host, passed by pointer and read during the call."""

    type: Type


@dataclass(frozen=True)
class InStrings:
    """An array of C strings, which may be empty. The fields are those of `InArray`."""

    length: Length | None
    counter: str | None


@dataclass(frozen=True)
class InBytes:
    """Host data of no stated type. C gets an aligned copy with a NUL after it."""

    counter: str | None  # The `Count` of its bytes. Without one, it tells its own end.


@dataclass(frozen=True)
class KernelArguments:
    """An array with the address of each value that a kernel takes."""


@dataclass(frozen=True)
class InString:
    type: Type
    # A callback's text in which each line ends with a NUL, and an empty line ends all.
    lines: bool = False


@dataclass(frozen=True)
class Scale:
    """A number passed by host pointer, such as `alpha`.

    It is a `double` if the data type is one of `Roles.double_types`, else a `float`.
    Store it at the start of eight aligned bytes either way.
    """

    data_type: DataTypeOf


@dataclass(frozen=True)
class Element:
    """A number passed by host pointer, in the encoding of a data type.

    Store it at the start of eight aligned bytes. Refuse a type with no encoding.
    """

    data_type: DataTypeOf
    nullable: bool = False


@dataclass(frozen=True)
class Memory:
    """Device memory, which the library may use after the call returns."""

    direction: Direction
    descriptor: str | None = None  # An `Object` or `Objects` that gives its layout.
    size: str | None = None  # The `Value` that gives its size in bytes.
    extent: Asked | None = None  # Its size in bytes, if `descriptor` can be asked.
    blend: str | None = None  # A `Scale`; unless that is 0, this output is also read.
    workspace: bool = False  # Scratch space, with no meaning to the caller.
    touched: bool = True  # False if the call only computes addresses within it.
    nullable: bool = False
    kept_by: str | None = None  # As for `Object`, where the language can.
    data_type: Asked | None = None  # Of its elements, if `descriptor` can be asked.
    span: Span | None = None  # Its size, where the other arguments give that.
    on_host: bool = False  # It may be the host's memory.


@dataclass(frozen=True)
class Callback:
    """A function, or null, that the library keeps and may call from any thread."""

    type: Type
    arguments: "tuple[Argument, ...]"  # `Value`, `InRecord`, `InString` or `UserData`.
    kept_by: str | None = None  # The object that it is for. None: the whole library.


# What the wrapper supplies.


@dataclass(frozen=True)
class Count:
    """An integer that follows from the other arguments.

    Refuse one outside its type or its bounds, which the library may not check.
    """

    type: Type
    value: Length
    least: int = 0
    most: int | None = None


@dataclass(frozen=True)
class ReturnedCount:
    """An output that only serves to cut `OutArray`s to length."""

    type: Type


@dataclass(frozen=True)
class UserData:
    """The `void *` that the library hands back to a callback."""

    type: Type


@dataclass(frozen=True)
class Null:
    """An unused pointer, or an unused integer, which is passed as 0."""

    type: Type
    is_integer: bool = False


# What the wrapper returns, in the order of the parameters.


@dataclass(frozen=True)
class Out:
    """A number, an enum or a struct. Start it as zeros."""

    type: Type


@dataclass(frozen=True)
class OutForeign:
    type: Type


@dataclass(frozen=True)
class OutAddress:
    """A device address, which may be null."""

    within: str | None  # The `Memory` that it points into.


@dataclass(frozen=True)
class OutArray:
    """A host array of numbers, enums or structs, which the library fills."""

    element: Type
    capacity: Length
    counter: str | None  # The integer parameter that tells the library the capacity.
    returned: str | None  # A `ReturnedCount`.


@dataclass(frozen=True)
class OutString:
    """A zeroed buffer of one byte more than `capacity`. Return it up to a NUL."""

    capacity: Length
    counter: str | None = None  # As for `OutArray`.


@dataclass(frozen=True)
class OutBytes:
    """Host data of no stated type. The fields are those of `OutArray`."""

    capacity: Length
    counter: str | None
    returned: str | None


@dataclass(frozen=True)
class OutText:
    """The address of a C string that the library owns. Copy it at once."""

    type: Type


@dataclass(frozen=True)
class OutElement:
    """An `Element` that the library writes, into eight zeroed and aligned bytes."""

    data_type: DataTypeOf


@dataclass(frozen=True)
class Created:
    """A new handle, which the caller owns."""

    handle: str


@dataclass(frozen=True)
class CreatedBuffer:
    """New device memory, which the caller owns."""

    type: Type  # Of its address.
    size: str  # The `Value` that gives its size in bytes.


@dataclass(frozen=True)
class Borrowed:
    """Null, or the handle that `owner` keeps under this parameter's name."""

    handle: str
    owner: str
    nullable: bool = True


Input: TypeAlias = (
    Value
    | Object
    | Objects
    | Foreign
    | InArray
    | InRecord
    | InNumber
    | InString
    | InStrings
    | InBytes
    | KernelArguments
    | Scale
    | Element
    | Memory
    | Callback
)
Hidden: TypeAlias = Count | ReturnedCount | UserData | Null
Output: TypeAlias = (
    Out
    | OutForeign
    | OutAddress
    | OutArray
    | OutString
    | OutBytes
    | OutText
    | OutElement
    | Created
    | CreatedBuffer
    | Borrowed
)
Role: TypeAlias = Input | Hidden | Output


class Argument(NamedTuple):
    parameter: Parameter
    name: Name  # Distinct in its function.
    role: Role
