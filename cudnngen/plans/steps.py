"""The steps of a checked call. Their docstrings say what each language must do.

A `Name` is a parameter of the C function or a temporary. A step with `into` defines a
variable. A step that refuses an argument names it in the error.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from cudnngen.ir import Type
from cudnngen.roles import Argument, Callback, InRecord, Memory, Name, Object, Query

Amount: TypeAlias = Name | int  # A number of elements, which is never negative.


# Numbers, and the lengths of arrays.


class Ask(Struct, frozen=True):
    into: Name
    query: Query
    descriptor: Name | None  # None if the library itself is asked.
    is_amount: bool  # If so, refuse a negative answer.


class ToAmount(Struct, frozen=True):
    """Refuse a negative integer."""

    into: Name
    value: Name


class Measure(Struct, frozen=True):
    """Take the length of an input array. Refuse any but the expected one."""

    into: Name
    array: Name
    element: Type | None  # None for handles and strings.
    expected: Amount | None


class MeasureBytes(Struct, frozen=True):
    into: Name
    data: Name


class MeasureSpan(Struct, frozen=True):
    """The bytes that `roles.Span` describes, or as many as a size can hold.

    They are 0 without rows or columns, and for a data type of unknown size.
    """

    into: Name
    rows: Name | int
    columns: Name | int
    stride: Name | int
    transposed: Name | None
    element: Name | int  # A data type, or a number of bits.
    is_in_bytes: bool  # `element` is instead a number of bytes, and 0 if negative.


class Sum(Struct, frozen=True):
    """Add up an array that was measured. Refuse a negative element."""

    into: Name
    array: Name
    length: Name


class Shorten(Struct, frozen=True):
    """Subtract, but stop at 0."""

    into: Name
    amount: Amount
    less: int


class ToCount(Struct, frozen=True):
    """Make an amount a C integer. Refuse one outside its type or its bounds."""

    into: Name
    amount: Amount
    type: Type
    least: int
    most: int | None
    array: Name | None  # What it is the length of, for the error.


# The caller's arguments, as C takes them.


class Conversion(Struct, frozen=True):
    into: Name
    argument: Name


class CheckValue(Conversion, frozen=True):
    """Refuse a number that does not fit its type, or a value of another enum."""

    type: Type


class UseObject(Conversion, frozen=True):
    """Take a handle, which must stay open until the call returns.

    To "read", refuse it if its last setter failed. To "finalize", also refuse it if it
    lacks what its kind requires. To "rewrite", accept it in any state.
    """

    role: Object
    purpose: Literal["read", "rewrite", "finalize"]
    # Another object may share it, so the caller's exclusive reference proves nothing.
    must_be_unshared: bool


class UseObjects(Conversion, frozen=True):
    """Make an array of handles, each of which is read as by `UseObject`."""

    handle: str
    length: Name


class UseForeign(Conversion, frozen=True):
    type: Type
    is_stream: bool


class UseMemory(Conversion, frozen=True):
    """Take a device address. Hold memory that knows its size against what is used."""

    role: Memory
    type: Type  # Of the C parameter.
    descriptor: Name | None  # One that can be asked, unless the caller passed null.
    size: Name | None
    queue: Name | None  # The stream that the work goes to, or the handle that has it.


class CopyArray(Conversion, frozen=True):
    """Copy an array that was measured into one of at least `ROOM` elements."""

    element: Type
    length: Name


class CopyRecord(Conversion, frozen=True):
    role: InRecord


class CopyNumber(Conversion, frozen=True):
    """Pass the address of a number, which is checked as by `CheckValue`."""

    type: Type


class CopyBytes(Conversion, frozen=True):
    """Copy host data to an address that is a multiple of 8, and add a NUL."""


class CopyStrings(Conversion, frozen=True):
    """Make an array of C strings, each as by `CopyString`."""

    length: Name


class CopyKernelArguments(Conversion, frozen=True):
    """Copy each value, and make an array of the copies' addresses.

    Device memory stands for its address. Refuse a number whose width is not known.
    """


class CopyString(Conversion, frozen=True):
    """Encode as UTF-8 with a closing NUL. Refuse text that holds a NUL."""


class EncodeScale(Conversion, frozen=True):
    """Store a factor as `roles.Scale` describes."""

    data_type: Name


class EncodeElement(Conversion, frozen=True):
    """Store a number as `roles.Element` describes."""

    data_type: Name
    nullable: bool


# Room for outputs, which starts as zeros.


class Allocate(Struct, frozen=True):
    """Room for one number, enum, struct, handle or address."""

    into: Name
    type: Type


class AllocateArray(Struct, frozen=True):
    """Room for `capacity` elements, and at least `ROOM`."""

    into: Name
    element: Type
    capacity: Amount


class AllocateText(Struct, frozen=True):
    """Room for `capacity` bytes and a NUL."""

    into: Name
    capacity: Amount


class AllocateBytes(Struct, frozen=True):
    into: Name
    capacity: Amount


class AllocateElement(Struct, frozen=True):
    """Sixteen aligned bytes. Refuse a data type that has no encoding."""

    into: Name
    data_type: Name


# Callbacks. C always gets the slot's one entry point, so that nothing can dangle.


class Slot(Struct, frozen=True):
    """The functions that are installed through one parameter of one C function."""

    name: Name  # Distinct in the library.
    callback: Callback
    token: Name | None  # The callback's argument that tells which function is meant.
    # To stop callbacks at exit, the C function may be called with zeros and nulls.
    can_be_cleared: bool


class NewToken(Struct, frozen=True):
    """A number other than 0 that was never used before, to pass as user data."""

    into: Name


class Register(Conversion, frozen=True):
    """Put a function, or null, in a slot until the wrapper returns.

    Pass the slot's entry point for it, or null. A slot without tokens can serve only
    one object at a time, so refuse a second one.
    """

    slot: Slot
    token: Name | None
    owner: Name | None  # None also if this call is about to create it.


class KeepRegistered(Struct, frozen=True):
    """Leave a function in its slot, in place of the last one of the same owner."""

    registration: Name
    slot: Slot
    owner: Name | None  # None for the whole library.


# The call, and what follows from it.


class Require(Struct, frozen=True):
    """Raise the loader's error if it cannot open a library that the call needs."""

    library: str
    only_if: tuple[Name, str] | None  # An argument, and the enumerator that it equals.


class RequireRelease(Struct, frozen=True):
    """Raise the loader's error if the loaded release lacks an argument's enumerator.

    A function that it lacks needs no step: the loader says so as it looks that up.
    """

    argument: Name
    enum: str
    least: int  # Every release has the values below, so those cost one comparison.


class RequireMode(Struct, frozen=True):
    """Refuse the call unless a handle's pointer mode, once asked, is this one."""

    mode: Name
    needed: str  # An enumerator.
    handle: Name


class Keep(Struct, frozen=True):
    """Keep a value alive for as long as its owner, beside what the owner keeps.

    This comes before the call, because a call that fails may still store the pointer.
    """

    owner: Name
    key: str
    value: Argument


class Invoke(Struct, frozen=True):
    into: Name | None  # None if the function returns nothing.
    arguments: tuple[Name | Type | int, ...]  # A type stands for its null pointer.
    exclusive: tuple[Argument, ...]  # Handles that one thread may use at a time.


class NoteSetting(Struct, frozen=True):
    """Record whether the setter failed, for `UseObject` to see."""

    object: Name
    status: Name


class CheckStatus(Struct, frozen=True):
    """Raise the library's error, unless the status is success."""

    status: Name


class NoteFinalized(Struct, frozen=True):
    object: Name


class ReleaseOthers(Struct, frozen=True):
    """Let go of what the owner kept under this key in earlier calls."""

    owner: Name
    key: str
    value: Argument
    # Null never replaces memory: the library may take it to mean "keep what you have".
    unless_null: Name | None


class Own(Struct, frozen=True):
    """Wrap a new handle, which the wrapper will destroy."""

    into: Name
    raw: Name
    handle: str
    kind: Name | None  # The enum that it was created with, if `Kinds` has rules for it.


class OwnBuffer(Struct, frozen=True):
    """Wrap new device memory, which the wrapper will free. Empty memory may be null."""

    into: Name
    raw: Name
    type: Type
    size: Name


Input: TypeAlias = (
    CheckValue | UseObject | UseObjects | UseForeign | UseMemory
    | CopyArray | CopyRecord | CopyString | EncodeScale | EncodeElement | Register
    | CopyNumber | CopyBytes | CopyStrings | CopyKernelArguments
)  # fmt: skip
Room: TypeAlias = (
    Allocate | AllocateArray | AllocateText | AllocateBytes | AllocateElement
)
Lookup: TypeAlias = (
    Ask | ToAmount | Measure | MeasureBytes | MeasureSpan
    | Sum | Shorten | ToCount | NewToken
)  # fmt: skip
Action: TypeAlias = (
    Keep | Invoke | NoteSetting | CheckStatus | NoteFinalized | Own | OwnBuffer
    | ReleaseOthers | KeepRegistered | Require | RequireRelease | RequireMode
)  # fmt: skip
Step: TypeAlias = Lookup | Input | Room | Action
