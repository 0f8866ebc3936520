"""What a header declares. Names are ASCII identifiers, unique in their `Api`."""

from dataclasses import dataclass, field
from typing import TypeAlias

from cudnngen.ir.c_types import FunctionType, Parameter, Pointer, Primitive, Type
from cudnngen.ir.docs import Doc
from cudnngen.ir.expressions import Expression

MemberPath: TypeAlias = tuple[str | int, ...]  # Fields and indices, from a record down.


@dataclass(frozen=True)
class Location:
    file: str  # A bare file name, so that the IR holds no local path.
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, kw_only=True)
class Item:
    name: str
    doc: Doc | None = None
    deprecated: str | None = None  # The attribute's message, or "" if it has none.
    location: Location | None = field(default=None, compare=False)


@dataclass(frozen=True, kw_only=True)
class TypeItem(Item):
    # How C code that includes the original header writes this type, where `name` will
    # not do: "struct node". It is "" for a type that C cannot name.
    spelling: str | None = None
    foreign: bool = False  # Declared in a file that is not bound, and needed by one.


@dataclass(frozen=True, kw_only=True)
class Enumerator(Item):
    value: int


@dataclass(frozen=True, kw_only=True)
class Enum(TypeItem):
    underlying: Primitive  # `int` wherever the values fit.
    enumerators: tuple[Enumerator, ...]


@dataclass(frozen=True, kw_only=True)
class Opaque(TypeItem):
    """A type that is only ever pointed to."""


@dataclass(frozen=True, kw_only=True)
class Field(Item):
    type: Type
    offset: int  # In bytes.
    anonymous: bool = False  # C reaches its members directly; its name is made up.


@dataclass(frozen=True)
class Default:
    """What a new C++ object holds in one number, enum or `const char *`."""

    path: MemberPath
    value: int | float | bytes

    @property
    def member(self) -> str:
        """As C writes it: `shape.extent[1]`."""
        steps = (f".{s}" if isinstance(s, str) else f"[{s}]" for s in self.path)
        return "".join(steps).removeprefix(".")


@dataclass(frozen=True, kw_only=True)
class Record(TypeItem):
    """A struct or union whose layout follows from its fields, `pack` and `aligned`.

    A record with any other layout, such as one with bit-fields, has no fields here. It
    is storage of the right size and alignment, and no function passes it by value.
    """

    fields: tuple[Field, ...]
    size: int
    align: int
    union: bool = False
    pack: int | None = None  # The most that any field is aligned to.
    aligned: bool = False  # `align` is more than the fields ask for. Never with `pack`.
    defaults: tuple[Default, ...] = ()  # Every other member starts as zero.


@dataclass(frozen=True, kw_only=True)
class Typedef(TypeItem):
    """Another name for a type. In `typedef struct tag {...} name`, `tag` is one."""

    type: Type

    @property
    def signature(self) -> FunctionType | None:
        """What it points to, if it defines a callback type."""
        match self.type:
            case Pointer(to=FunctionType() as signature):
                return signature
        return None


@dataclass(frozen=True, kw_only=True)
class Constant(Item):
    """A valued macro, a `static const`, or a member of an enum without a name."""

    type: Type  # A number, an enum, a pointer, or `const char *` for a string.
    value: int | float | bytes  # An address for a pointer; no closing NUL in a string.


@dataclass(frozen=True, kw_only=True)
class Macro(Item):
    """A function-like macro over integers."""

    parameters: tuple[Parameter, ...]  # Each an integer `Primitive`.
    returns: Type  # The body's type, or an enum that has it as its underlying type.
    body: Expression


@dataclass(frozen=True, kw_only=True)
class Function(Item):
    returns: Type
    parameters: tuple[Parameter, ...]
    label: str | None = None  # From `__asm__("label")`.

    @property
    def symbol(self) -> str:
        """The name that the library exports."""
        return self.label or self.name

    @property
    def signature(self) -> FunctionType:
        return FunctionType(self.returns, self.parameters)


@dataclass(frozen=True, kw_only=True)
class Alias(Item):
    """A macro that gives a function a second name: `#define run run_v2`."""

    function: str


@dataclass(frozen=True)
class Skipped:
    """Something that is not bound, or not fully, and why."""

    name: str
    reason: str
    location: Location | None = field(default=None, compare=False)

    def __str__(self) -> str:
        place = f"{self.location}: " if self.location else ""
        return f"{place}skipped {self.name}: {self.reason}"


TypeDeclaration: TypeAlias = Enum | Opaque | Record | Typedef
Declaration: TypeAlias = TypeDeclaration | Constant | Macro | Function | Alias
