"""What a header declares. Names are ASCII identifiers, unique in their `Api`."""

from typing import Annotated, TypeAlias

from msgspec import Meta
from msgspec.structs import astuple

from cudnngen.ir.c_types import (
    Array,
    FunctionType,
    Named,
    Parameter,
    Pointer,
    Primitive,
    Type,
)
from cudnngen.ir.docs import Doc
from cudnngen.ir.expressions import Expression
from cudnngen.ir.node import Node, Variant

MemberPath: TypeAlias = tuple[str | int, ...]  # Fields and indices, from a record down.


class Location(Node, frozen=True):
    file: str  # A bare file name, so that the IR holds no local path.
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Located(Node, frozen=True):
    """Its `location` takes no part in comparing it."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self.identity() == other.identity()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.identity())

    def identity(self) -> tuple[object, ...]:
        return type(self), astuple(self.replace(location=None))


class Item(Located, frozen=True, kw_only=True):
    name: str
    doc: Doc | None = None
    deprecated: str | None = None  # The attribute's message, or "" if it has none.
    location: Location | None = None


class TypeItem(Item, Variant, frozen=True, kw_only=True):
    # How C code that includes the original header writes this type, where `name` will
    # not do: "struct node". It is "" for a type that C cannot name.
    spelling: str | None = None
    foreign: bool = False  # Declared in a file that is not bound, and needed by one.


class Enumerator(Item, frozen=True, kw_only=True):
    value: int


class Enum(TypeItem, frozen=True, kw_only=True):
    underlying: Primitive  # `int` wherever the values fit.
    enumerators: tuple[Enumerator, ...]


class Opaque(TypeItem, frozen=True, kw_only=True):
    """A type that is only ever pointed to."""


class Bits(Node, frozen=True):
    """Where a bit-field is, counted from the lowest bit of the byte at its offset."""

    start: Annotated[int, Meta(ge=0, le=7)]
    width: Annotated[int, Meta(ge=1, le=64)]
    signed: bool = False  # Its type does not say, if that is an enum.


class Field(Item, frozen=True, kw_only=True):
    type: Type
    offset: int  # In bytes.
    anonymous: bool = False  # C reaches its members directly; its name is made up.
    # Only a stored field has either of these.
    bits: Bits | None = None
    opaque: bool = False  # Its own type cannot be bound, so `type` is so many bytes.

    def as_bytes(self, size: int) -> "Field":
        type_ = Array(Primitive("unsigned char"), size)
        return self.replace(type=type_, opaque=True, anonymous=False)


class Default(Node, frozen=True):
    """What a new record holds in one number, enum or pointer. Bytes are a string."""

    path: MemberPath
    value: int | float | bytes

    @property
    def member(self) -> str:
        """As C writes it: `shape.extent[1]`."""
        steps = (f".{s}" if isinstance(s, str) else f"[{s}]" for s in self.path)
        return "".join(steps).removeprefix(".")


class Record(TypeItem, frozen=True, kw_only=True):
    """A struct or union whose layout follows from its fields, `pack` and `aligned`.

    A record with any other layout, such as one with bit-fields, has no `fields`. It is
    storage of the right size and alignment, which nothing passes by value, and its
    `stored_fields` say what is where in that storage.
    """

    fields: tuple[Field, ...]
    size: int
    align: int
    union: bool = False
    pack: int | None = None  # The most that any field is aligned to.
    aligned: bool = False  # `align` is more than the fields ask for. Never with `pack`.
    defaults: tuple[Default, ...] = ()  # From C++. Every other member starts as zero.
    stored_fields: tuple[Field, ...] = ()

    @property
    def all_fields(self) -> tuple[Field, ...]:
        return self.fields or self.stored_fields


class Typedef(TypeItem, frozen=True, kw_only=True):
    """Another name for a type. In `typedef struct tag {...} name`, `tag` is one."""

    type: Type

    @property
    def signature(self) -> FunctionType | None:
        """What it points to, if it defines a callback type."""
        match self.type:
            case Pointer(to=FunctionType() as signature):
                return signature
        return None


class Constant(Item, Variant, frozen=True, kw_only=True):
    """A valued macro, a `static const`, or a member of an enum without a name."""

    type: Type  # A number, an enum, a pointer, or `const char *` for a string.
    value: int | float | bytes  # An address for a pointer; no closing NUL in a string.


class Initializer(Item, Variant, frozen=True, kw_only=True):
    """A macro that gives a record its first values: `#define ORIGIN {0, 0}`."""

    type: Named  # A record.
    values: tuple[Default, ...] = ()  # Every other member is zero.


class Macro(Item, Variant, frozen=True, kw_only=True):
    """A function-like macro over integers."""

    parameters: tuple[Parameter, ...]  # Each an integer `Primitive`.
    returns: Type  # The body's type, or an enum that has it as its underlying type.
    body: Expression


class Variable(Item, Variant, frozen=True, kw_only=True):
    """A global variable that the library exports."""

    type: Type  # It may be opaque, or an array of unknown length.
    label: str | None = None

    @property
    def symbol(self) -> str:
        return self.label or self.name


class Function(Item, Variant, frozen=True, kw_only=True):
    returns: Type
    parameters: tuple[Parameter, ...]
    label: str | None = None  # From `__asm__("label")`.
    variadic: bool = False  # `...` follows its parameters.

    @property
    def symbol(self) -> str:
        """The name that the library exports."""
        return self.label or self.name

    @property
    def signature(self) -> FunctionType:
        return FunctionType(self.returns, self.parameters)


class Alias(Item, Variant, frozen=True, kw_only=True):
    """A macro that gives a function a second name: `#define run run_v2`."""

    function: str


class Skipped(Located, frozen=True):
    """Something that is not bound, or not fully, and why."""

    name: str
    reason: str
    location: Location | None = None

    def __str__(self) -> str:
        place = f"{self.location}: " if self.location else ""
        return f"{place}skipped {self.name}: {self.reason}"


TypeDeclaration: TypeAlias = Enum | Opaque | Record | Typedef
Declaration: TypeAlias = (
    TypeDeclaration | Constant | Initializer | Macro | Variable | Function | Alias
)
