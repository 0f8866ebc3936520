"""The body of a function-like macro, read from a call that clang has compiled."""

from collections.abc import Iterator, Mapping
from typing import Any, cast, get_args

from clang.cindex import Cursor, CursorKind, TypeKind

from cudnngen import ir
from cudnngen.ir.expressions import BinaryOperator, UnaryOperator, operands
from cudnngen.parse import clang_types, libclang
from cudnngen.parse.evaluation import CAST, SIZEOF, WRAPPERS, descendants
from cudnngen.parse.items import Unsupported

NOT_INTEGER = "it is not an integer expression of its arguments"
MAX_DEPTH = 50


class ExpressionReader:
    def __init__(self, arguments: Mapping[str, str]) -> None:
        self.arguments = arguments  # From a probe's name for each to the macro's.

    def type(self, cursor: Cursor) -> ir.Primitive:
        type_ = cursor.type.get_canonical()
        if libclang.kind_of(type_) == TypeKind.ENUM.value:
            type_ = type_.get_declaration().enum_type.get_canonical()
        name = clang_types.PRIMITIVES.get(libclang.kind_of(type_))
        if name is None or not ir.Primitive(name).is_integer:
            raise Unsupported(NOT_INTEGER)
        # On Linux `size_t` and `int64_t` are `long`, which has only 32 bits on Windows.
        if name.endswith("long") and type_.get_size() == 8:
            name = "unsigned long long" if name.startswith("u") else "long long"
        return ir.Primitive(name)

    def read(self, cursor: Cursor, depth: int = 0) -> ir.Expression:
        if depth > MAX_DEPTH:
            raise Unsupported(f"its expression nests more than {MAX_DEPTH} deep")
        type_, kind = self.type(cursor), libclang.kind_of(cursor)
        if not self.varies(cursor):
            value = libclang.evaluate(cursor)
            if not isinstance(value, int):
                raise Unsupported(NOT_INTEGER)
            return ir.Number(type_, value)
        if kind == CursorKind.DECL_REF_EXPR.value:
            return ir.Argument(type_, self.arguments[cursor.spelling])
        if kind == SIZEOF:
            raise Unsupported("its result depends on the type of an argument")
        inner = libclang.children(cursor)
        if kind == CAST:
            return converted(self.read(inner[-1], depth), type_)
        if kind in WRAPPERS and len(inner) == 1:
            return converted(self.read(inner[0], depth), type_)
        if kind not in OPERATORS:
            raise Unsupported(NOT_INTEGER)
        return operation(cursor, type_, [self.read(each, depth + 1) for each in inner])

    def varies(self, cursor: Cursor) -> bool:
        return any(
            libclang.kind_of(each) == CursorKind.DECL_REF_EXPR.value
            and each.spelling in self.arguments
            for each in descendants(cursor)
        )


OPERATORS = (
    CursorKind.UNARY_OPERATOR.value,
    CursorKind.BINARY_OPERATOR.value,
    CursorKind.CONDITIONAL_OPERATOR.value,
)


def converted(operand: ir.Expression, type_: ir.Primitive) -> ir.Expression:
    return operand if operand.type == type_ else ir.Cast(type_, operand)


def operation(
    cursor: Cursor, type_: ir.Primitive, parts: list[ir.Expression]
) -> ir.Expression:
    match parts:
        case [condition, then, otherwise]:
            return ir.Conditional(type_, condition, then, otherwise)
        case [left, right]:
            symbol = libclang.operator(cursor, "Binary")
            if symbol in get_args(BinaryOperator):
                return ir.Binary(type_, cast(BinaryOperator, symbol), left, right)
        case [operand]:
            symbol = libclang.operator(cursor, "Unary")
            if symbol == "+":
                return operand
            if symbol in get_args(UnaryOperator):
                return ir.Unary(type_, cast(UnaryOperator, symbol), operand)
    raise Unsupported(NOT_INTEGER)


def uses(expression: ir.Expression) -> Iterator[tuple[str, ir.Primitive]]:
    """Each use of an argument, with the type that it is at once converted to."""
    match expression:
        case ir.Cast(type=type_, operand=ir.Argument(name=name)):
            yield name, type_
        case ir.Argument(type=type_, name=name):
            yield name, type_
        case _:
            for operand in operands(expression).values():
                yield from uses(operand)


def retyped(node: ir.Expression, types: Mapping[str, ir.Primitive]) -> ir.Expression:
    """The expression without the casts that `types`, by argument, makes needless."""
    match node:
        case ir.Cast(operand=ir.Argument(name=name)) if types[name] == node.type:
            return ir.Argument(node.type, name)
    inner: dict[str, Any] = {k: retyped(v, types) for k, v in operands(node).items()}
    return node.replace(**inner)
