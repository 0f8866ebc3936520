"""C types as trees. `const` always qualifies the node that carries it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, TypeAlias, get_args

from cudnngen.ir.node import Node, Variant

PrimitiveName: TypeAlias = Literal[
    "void",
    "bool",
    "char",
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned int",
    "long",
    "unsigned long",
    "long long",
    "unsigned long long",
    "float",
    "double",
    # These keep their names because their meaning differs between platforms.
    "size_t",
    "ssize_t",
    "ptrdiff_t",
    "intptr_t",
    "uintptr_t",
    "int8_t",
    "uint8_t",
    "int16_t",
    "uint16_t",
    "int32_t",
    "uint32_t",
    "int64_t",
    "uint64_t",
]
PRIMITIVE_NAMES: frozenset[PrimitiveName] = frozenset(get_args(PrimitiveName))


class Primitive(Variant, frozen=True):
    name: PrimitiveName
    const: bool = False

    @property
    def is_float(self) -> bool:
        return self.name in ("float", "double")

    @property
    def is_integer(self) -> bool:
        return self.name != "void" and not self.is_float


class Named(Variant, frozen=True):
    """An enum, opaque struct, record or typedef of the same `Api`."""

    name: str
    const: bool = False


class Pointer(Variant, frozen=True):
    """`const int *` is `Pointer(Primitive("int", const=True))`."""

    to: Type
    const: bool = False


class Array(Variant, frozen=True):
    of: Type
    length: int  # 0 for a flexible array member.

    @property
    def const(self) -> bool:
        return self.of.const


class Parameter(Node, frozen=True):
    name: str  # Unique in its function; `arg1`, `arg2`... where C gives none.
    type: Type  # Never an array: C passes a pointer.
    array: bool = False  # Declared as an array, so it points to several values.


class FunctionType(Variant, frozen=True):
    """Within a type, this appears only as `Typedef(type=Pointer(FunctionType))`.

    The parser names every callback type, because most languages must.
    """

    returns: Type
    parameters: tuple[Parameter, ...] = ()

    @property
    def const(self) -> bool:
        return False


Type: TypeAlias = Primitive | Named | Pointer | Array | FunctionType

VOID = Primitive("void")
INT = Primitive("int")


def with_const(type_: Type, const: bool) -> Type:
    """The same type with its outermost `const` set or cleared."""
    match type_:
        case Array(of=element):
            return type_.replace(of=with_const(element, const))
        case FunctionType():
            return type_
        case _:
            return type_ if type_.const == const else type_.replace(const=const)


def walk(type_: Type) -> Iterator[Type]:
    """The type and every type written within it. Names are not followed."""
    yield type_
    match type_:
        case Pointer(to=inner) | Array(of=inner):
            yield from walk(inner)
        case FunctionType(returns=returns, parameters=parameters):
            yield from walk(returns)
            for parameter in parameters:
                yield from walk(parameter.type)


class Platform(Node, frozen=True):
    """The C data model that layouts and macro values were computed for."""

    pointer_size: int = 8
    long_size: int = 8
    char_signed: bool = True

    def size_of(self, type_: Primitive) -> int:
        match type_.name:
            case "long" | "unsigned long":
                return self.long_size
            case "size_t" | "ssize_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t":
                return self.pointer_size
            case "short" | "unsigned short" | "int16_t" | "uint16_t":
                return 2
            case "int" | "unsigned int" | "int32_t" | "uint32_t" | "float":
                return 4
            case "long long" | "unsigned long long" | "int64_t" | "uint64_t" | "double":
                return 8
            case _:
                return 1

    def is_signed(self, type_: Primitive) -> bool:
        if type_.name == "char":
            return self.char_signed
        return not (type_.name.startswith("u") or type_.name in ("size_t", "bool"))

    def wrap(self, value: int, type_: Primitive) -> int:
        """What an integer becomes when C converts it to a type."""
        span = 1 << 8 * self.size_of(type_)
        lowest = -span // 2 if self.is_signed(type_) else 0
        return (value - lowest) % span + lowest
