"""The role of a parameter. Tell roles apart with `match`: as tuples, two may be equal.

A `str` that names a parameter is its C name, and `handle` is a key of `Roles.handles`.
"""

from typing import NamedTuple, TypeAlias

from cudnngen.ir import Direction, Parameter, Type
from cudnngen.roles.lengths import Asked, DataTypeOf, Length
from cudnngen.roles.names import Name

# What the caller supplies.


class Value(NamedTuple):
    """A number or an enum. Its type, like every type here, has no `const`."""

    type: Type


class Object(NamedTuple):
    """A handle that the library created, which must be open."""

    handle: str
    mutated: bool = False  # The call changes it: a setter's target, or one it fills.
    nullable: bool = False
    # The parameter whose object points to this one after a successful call, in place of
    # what it held under this parameter's name. Closing this one must wait for that one.
    kept_by: str | None = None
    # The call sets all of it, and may store values that it then rejects. After a
    # failure, refuse the object in every call but one that rewrites it.
    rewritten: bool = False


class Objects(NamedTuple):
    """A host array of handles. The other fields are those of `InArray`."""

    handle: str
    length: Length | None
    counter: str | None


class Foreign(NamedTuple):
    """Another library's handle, such as a stream. It may be null."""

    type: Type
    kept_by: str | None = None  # As for `Object`, where the language can.


class InArray(NamedTuple):
    """A host array of numbers or enums, read during the call."""

    element: Type
    length: Length | None  # Refuse any other length. None where it sets a `Count`.
    counter: str | None  # The integer parameter that the length follows from, if any.


class InRecord(NamedTuple):
    """One struct on the host, passed by pointer and read during the call."""

    type: Type


class InString(NamedTuple):
    type: Type
    # A callback's text in which each line ends with a NUL, and an empty line ends all.
    lines: bool = False


class Scale(NamedTuple):
    """A number passed by host pointer, such as `alpha`.

    It is a `double` if the data type is one of `Roles.double_types`, else a `float`.
    Store it at the start of eight aligned bytes either way.
    """

    data_type: DataTypeOf


class Element(NamedTuple):
    """A number passed by host pointer, in the encoding of a data type.

    Store it at the start of eight aligned bytes. Refuse a type with no encoding.
    """

    data_type: DataTypeOf
    nullable: bool = False


class Memory(NamedTuple):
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


class Callback(NamedTuple):
    """A function, or null, that the library keeps and may call from any thread."""

    type: Type
    arguments: "tuple[Argument, ...]"  # `Value`, `InRecord`, `InString` or `UserData`.


# What the wrapper supplies.


class Count(NamedTuple):
    """An integer that follows from the other arguments.

    Refuse one outside its type or its bounds, which the library may not check.
    """

    type: Type
    value: Length
    least: int = 0
    most: int | None = None


class ReturnedCount(NamedTuple):
    """An output that only serves to cut `OutArray`s to length."""

    type: Type


class UserData(NamedTuple):
    """The `void *` that the library hands back to a callback."""

    type: Type


class Null(NamedTuple):
    """An unused pointer."""

    type: Type


# What the wrapper returns, in the order of the parameters.


class Out(NamedTuple):
    """A number, an enum or a struct. Start it as zeros."""

    type: Type


class OutForeign(NamedTuple):
    type: Type


class OutAddress(NamedTuple):
    """A device address, which may be null."""

    within: str | None  # The `Memory` that it points into.


class OutArray(NamedTuple):
    """A host array of numbers, enums or structs.

    Allocate `capacity` zeroed elements, and at least `ROOM`. Return `capacity` of them,
    or as many as `returned` says if that is fewer.
    """

    element: Type
    capacity: Length
    counter: str  # The integer parameter that tells the library the capacity.
    returned: str | None  # A `ReturnedCount`.


class OutString(NamedTuple):
    """A zeroed buffer of one byte more than `capacity`. Return it up to a NUL."""

    capacity: Length


class OutElement(NamedTuple):
    """An `Element` that the library writes, into eight zeroed and aligned bytes."""

    data_type: DataTypeOf


class Created(NamedTuple):
    """A new handle, which the caller owns."""

    handle: str


class Borrowed(NamedTuple):
    """Null, or the handle that `owner` keeps under this parameter's name."""

    handle: str
    owner: str


Input: TypeAlias = (
    Value
    | Object
    | Objects
    | Foreign
    | InArray
    | InRecord
    | InString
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
    | OutElement
    | Created
    | Borrowed
)
Role: TypeAlias = Input | Hidden | Output


class Argument(NamedTuple):
    parameter: Parameter
    name: Name  # Distinct in its function.
    role: Role
