"""The value of an expression that clang has compiled."""

import ast
from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind, TypeKind

from cudnngen import ir
from cudnngen.parse import clang_types, libclang
from cudnngen.parse.items import Unsupported

STRING = ir.Pointer(ir.Primitive("char", const=True))
WRAPPERS = (CursorKind.PAREN_EXPR.value, CursorKind.UNEXPOSED_EXPR.value)
CAST = CursorKind.CSTYLE_CAST_EXPR.value
SIZEOF = CursorKind.CXX_UNARY_EXPR.value
EXPRESSIONS = range(100, 200)


def initializer(variable: Cursor) -> Cursor | None:
    found = libclang.native("Cursor_getVarDeclInitializer", Cursor)(variable)
    is_null = libclang.native("Cursor_isNull")(found)
    return None if is_null else libclang.owned([found], variable)[0]


def unwrapped(expression: Cursor) -> Cursor:
    """Without its parentheses and implicit conversions."""
    while libclang.kind_of(expression) in WRAPPERS:
        inner = libclang.children(expression)
        if len(inner) != 1:
            break
        expression = inner[0]
    return expression


def descendants(cursor: Cursor) -> Iterator[Cursor]:
    stack = [cursor]
    while stack:
        yield (node := stack.pop())
        stack += libclang.children(node)


def enum_of(expression: Cursor) -> Cursor | None:
    """The enum whose member this is. C itself would call it an `int`."""
    core = unwrapped(expression)
    if libclang.kind_of(core) == CursorKind.DECL_REF_EXPR.value:
        member = core.referenced
        if member.kind == CursorKind.ENUM_CONSTANT_DECL:
            return member.semantic_parent
    return None


def string_value(expression: Cursor) -> bytes | None:
    core = unwrapped(expression)
    while libclang.kind_of(core) == CAST and points_to_char(core):
        core = unwrapped(libclang.children(core)[-1])
    if libclang.kind_of(core) != CursorKind.STRING_LITERAL.value:
        return None
    # clang joins the pieces and spells the result in ASCII, with escapes Python shares.
    literal = core.spelling.removeprefix("u8")
    if not literal.startswith('"'):
        raise Unsupported("it is a wide string")
    value: bytes = ast.literal_eval(f"b{literal}")
    if b"\0" in value:
        raise Unsupported("the string holds a NUL")
    return value


def is_pointer(expression: Cursor) -> bool:
    return bool(clang_types.canonical_kind(expression.type) == TypeKind.POINTER.value)


def points_to_char(expression: Cursor) -> bool:
    target = expression.type.get_canonical().get_pointee()
    return clang_types.PRIMITIVES.get(libclang.kind_of(target)) == "char"


def address_value(expression: Cursor, platform: ir.Platform) -> int | None:
    """The number that a pointer is cast from: `(handle_t)1`."""
    core = unwrapped(expression)
    while is_pointer(core) and core.kind == CursorKind.CSTYLE_CAST_EXPR:
        core = unwrapped(libclang.children(core)[-1])
    value = None if is_pointer(core) else libclang.evaluate(core)
    return value % (1 << 8 * platform.pointer_size) if isinstance(value, int) else None
