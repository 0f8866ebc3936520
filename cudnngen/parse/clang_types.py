"""Questions about clang's types that need no knowledge of the rest of the header."""

from clang.cindex import Cursor, CursorKind, TypeKind, conf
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


def canonical_kind(type_: ClangType) -> int:
    return libclang.kind_of(type_.get_canonical())


def is_const(type_: ClangType) -> bool:
    return bool(type_.is_const_qualified())


def bare(type_: ClangType) -> ClangType:
    """The type that any typedefs at its top stand for; those within it are kept."""
    while libclang.kind_of(type_) in SUGAR:
        declaration = type_.get_declaration()
        if declaration.kind != CursorKind.TYPEDEF_DECL:
            return declaration.type
        type_ = declaration.underlying_typedef_type
    is_plain = libclang.kind_of(type_) == canonical_kind(type_)
    return type_ if is_plain else type_.get_canonical()


def is_va_list(type_: ClangType) -> bool:
    while libclang.kind_of(type_) in SUGAR:
        declaration = type_.get_declaration()
        if declaration.kind != CursorKind.TYPEDEF_DECL:
            return False
        if declaration.spelling.endswith("va_list"):
            return bool(declaration.spelling.startswith(("va_", "__")))
        type_ = declaration.underlying_typedef_type
    return False


def natural_alignment(type_: ClangType) -> int:
    """Its alignment as the targets see it: they know of none given to a typedef."""
    type_ = type_.get_canonical()
    while libclang.kind_of(type_) in ARRAYS:
        type_ = type_.element_type.get_canonical()
    alignment: int = type_.get_align()
    return alignment


def enumerator_value(member: Cursor) -> int:
    """cindex takes a value for signed when the enum's base is written as an alias."""
    base = member.semantic_parent.enum_type.get_canonical()
    name = PRIMITIVES.get(libclang.kind_of(base), "unsigned")
    is_unsigned = name.startswith(("unsigned", "bool"))
    read = conf.lib.clang_getEnumConstantDeclUnsignedValue
    value: int = read(member) if is_unsigned else member.enum_value
    return value


def enum_underlying(enum: Cursor, values: list[int]) -> ir.Primitive:
    """`int` wherever the values fit, though the compiler prefers `unsigned`."""
    chosen = enum.enum_type.get_canonical()
    size, name = chosen.get_size(), PRIMITIVES[libclang.kind_of(chosen)]
    if size == 4 and all(value < 1 << 31 for value in values):
        return ir.INT
    if size == 8:  # `long` would shrink on Windows.
        return ir.Primitive("uint64_t" if name.startswith("unsigned") else "int64_t")
    return ir.Primitive(name)


def parameter_cursors(declaration: Cursor) -> list[Cursor]:
    wanted = CursorKind.PARM_DECL.value
    return [c for c in libclang.children(declaration) if libclang.kind_of(c) == wanted]
