"""Questions about clang's types that need no knowledge of the rest of the header."""

import ctypes
from collections.abc import Callable, Iterator
from typing import NamedTuple

from clang.cindex import Cursor, CursorKind, TypeKind
from clang.cindex import Type as ClangType

from cudnngen import ir
from cudnngen.parse import libclang

PRIMITIVES: dict[int, ir.PrimitiveName] = {
    TypeKind.VOID.value: "void",
    TypeKind.BOOL.value: "bool",
    TypeKind.CHAR_S.value: "char",
    TypeKind.CHAR_U.value: "char",
    TypeKind.SCHAR.value: "signed char",
    TypeKind.UCHAR.value: "unsigned char",
    TypeKind.SHORT.value: "short",
    TypeKind.USHORT.value: "unsigned short",
    TypeKind.INT.value: "int",
    TypeKind.UINT.value: "unsigned int",
    TypeKind.LONG.value: "long",
    TypeKind.ULONG.value: "unsigned long",
    TypeKind.LONGLONG.value: "long long",
    TypeKind.ULONGLONG.value: "unsigned long long",
    TypeKind.FLOAT.value: "float",
    TypeKind.DOUBLE.value: "double",
}
ARRAYS = (
    TypeKind.CONSTANTARRAY.value,
    TypeKind.INCOMPLETEARRAY.value,
    TypeKind.VARIABLEARRAY.value,
)
FUNCTIONS = (TypeKind.FUNCTIONPROTO.value, TypeKind.FUNCTIONNOPROTO.value)
SUGAR = (TypeKind.ELABORATED.value, TypeKind.TYPEDEF.value)
UNSIGNED: dict[ir.PrimitiveName, ir.PrimitiveName] = {
    "signed char": "unsigned char",
    "short": "unsigned short",
    "int": "unsigned int",
    "long": "unsigned long",
    "long long": "unsigned long long",
}


def canonical_kind(type_: ClangType) -> int:
    return libclang.kind_of(type_.get_canonical())


def is_const(type_: ClangType) -> bool:
    return bool(type_.is_const_qualified())


def is_variadic(function: ClangType) -> bool:
    """`int f()` is not. It is bound as taking nothing."""
    has_prototype = canonical_kind(function) == TypeKind.FUNCTIONPROTO.value
    return bool(has_prototype and function.get_canonical().is_function_variadic())


class Meaning(NamedTuple):
    bare: ClangType  # Without the typedefs at its top. Those within it are kept.
    is_va_list: bool


class Typedefs:
    """What each typedef stands for. A chain of them is followed only once."""

    def __init__(self) -> None:
        self.known: dict[str, Meaning] = {}

    def meaning(self, type_: ClangType) -> Meaning:
        if libclang.kind_of(type_) not in SUGAR:
            is_plain = libclang.kind_of(type_) == canonical_kind(type_)
            return Meaning(type_ if is_plain else type_.get_canonical(), False)
        declaration = type_.get_declaration()
        if declaration.kind != CursorKind.TYPEDEF_DECL:
            return Meaning(declaration.type, False)
        name = declaration.spelling
        if name not in self.known:
            bare, is_va_list = self.meaning(declaration.underlying_typedef_type)
            if name.endswith("va_list"):
                is_va_list = name.startswith(("va_", "__"))
            self.known[name] = Meaning(bare, is_va_list)
        return self.known[name]


def innermost_element(type_: ClangType) -> ClangType:
    """The canonical type, without any arrays around it."""
    type_ = type_.get_canonical()
    while libclang.kind_of(type_) in ARRAYS:
        type_ = type_.element_type.get_canonical()
    return type_


def natural_alignment(type_: ClangType) -> int:
    """The alignment that targets assume. It ignores one that a typedef asks for."""
    return int(innermost_element(type_).get_align())


def enumerator_value(member: Cursor) -> int:
    return value_reader(member.semantic_parent)(member)


def value_reader(enum: Cursor) -> Callable[[Cursor], int]:
    """cindex wrongly reads values as signed if the enum's base type is a typedef."""
    name = PRIMITIVES.get(libclang.kind_of(enum.enum_type.get_canonical()), "unsigned")
    is_unsigned = name.startswith(("unsigned", "bool"))
    read: Callable[[Cursor], int] = (
        libclang.native("getEnumConstantDeclUnsignedValue", ctypes.c_ulonglong)
        if is_unsigned
        else libclang.native("getEnumConstantDeclValue", ctypes.c_longlong)
    )
    return read


def enum_underlying(
    enum: Cursor, values: list[int], *, unsigned: bool = False
) -> ir.Primitive:
    """`int` wherever the values fit, though the compiler prefers `unsigned`."""
    chosen = enum.enum_type.get_canonical()
    size, name = chosen.get_size(), PRIMITIVES[libclang.kind_of(chosen)]
    if unsigned:
        name = UNSIGNED.get(name, name)
    if size == 4 and all(value < 1 << 31 for value in values):
        return ir.INT
    if size == 8:  # `long` would shrink on Windows.
        return ir.Primitive("uint64_t" if name.startswith("unsigned") else "int64_t")
    return ir.Primitive(name)


def parameters_of(declaration: Cursor) -> Iterator[Cursor]:
    """A generator, so that clang is asked only if the caller turns out to need them."""
    yield from libclang.of_kind(libclang.children(declaration), CursorKind.PARM_DECL)
