"""The body of an integer macro, with each of C's implicit conversions spelled out.

Operands of arithmetic, bitwise and comparison operators have the same type (those of
a shift need not). Comparisons and `! && ||` give an `int`, 0 or 1. Division truncates
toward zero, and a result wraps to the width of its type.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec.structs import asdict

from cudnngen.ir.c_types import Primitive
from cudnngen.ir.node import Variant

UnaryOperator: TypeAlias = Literal["-", "~", "!"]
BinaryOperator: TypeAlias = Literal[
    "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^",
    "<", "<=", ">", ">=", "==", "!=", "&&", "||",
]  # fmt: skip
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


class Number(Variant, frozen=True):
    type: Primitive
    value: int


class Argument(Variant, frozen=True):
    type: Primitive
    name: str


class Cast(Variant, frozen=True):
    type: Primitive
    operand: Expression


class Unary(Variant, frozen=True):
    type: Primitive
    operator: UnaryOperator
    operand: Expression


class Binary(Variant, frozen=True):
    type: Primitive
    operator: BinaryOperator
    left: Expression
    right: Expression


class Conditional(Variant, frozen=True):
    type: Primitive
    condition: Expression
    then: Expression
    otherwise: Expression


Expression: TypeAlias = Number | Argument | Cast | Unary | Binary | Conditional


def operands(expression: Expression) -> dict[str, Expression]:
    """By the name of the field that holds each."""
    return {k: v for k, v in asdict(expression).items() if isinstance(v, Expression)}


def nodes(expression: Expression) -> Iterator[Expression]:
    """The expression, and its operands at every depth."""
    yield expression
    for operand in operands(expression).values():
        yield from nodes(operand)
