"""The body of an integer macro in Rust, wrapping where C wraps."""

from typing import NamedTuple, assert_never

from cudnngen.ir import (
    Argument,
    Binary,
    Cast,
    Conditional,
    Enum,
    Expression,
    Macro,
    Number,
    Primitive,
    Unary,
)
from cudnngen.ir.expressions import COMPARISONS
from cudnngen.targets.rust import const_expressions
from cudnngen.targets.rust.names import Names
from cudnngen.targets.rust.type_spelling import rust_type

ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem"}
SHIFTS = {"<<": "shl", ">>": "shr"}


class Code(NamedTuple):
    text: str
    atomic: bool = False  # Needs no parentheses as an operand.

    @property
    def operand(self) -> str:
        return self.text if self.atomic else f"({self.text})"


def macro_body(names: Names, macro: Macro) -> str:
    body = Translator(names, macro).value(macro.body).text
    enum = names.api.definition(macro.returns)
    return f"{names.item(enum.name)}({body})" if isinstance(enum, Enum) else body


class Translator:
    def __init__(self, names: Names, macro: Macro) -> None:
        self.names = names
        self.arguments = names.parameters(macro.parameters)

    def value(self, node: Expression) -> Code:
        match node:
            case Number():
                return self.number(node)
            case Argument(name=name):
                return Code(self.arguments[name], atomic=True)
            case Cast(type=Primitive(name="bool"), operand=operand):
                return self.truth(operand)
            case Cast(operand=operand):
                return self.cast(self.value(operand), node.type)
            case Unary(operator="-", operand=operand):
                return self.wrapping("neg", operand)
            case Unary(operator="~", operand=operand):
                return Code(f"!{self.value(operand).operand}")
            case Binary(operator=symbol) if symbol in ARITHMETIC:
                right = self.value(node.right).text
                return self.wrapping(ARITHMETIC[symbol], node.left, right)
            case Binary(operator=symbol) if symbol in SHIFTS:
                return self.wrapping(SHIFTS[symbol], node.left, self.count(node.right))
            case Binary(operator="&" | "|" | "^"):
                return infix(
                    self.value(node.left), node.operator, self.value(node.right)
                )
            case Unary() | Binary():
                return self.cast(self.truth(node), node.type)
            case Conditional(condition=condition, then=then, otherwise=otherwise):
                yes, no = self.value(then).text, self.value(otherwise).text
                return Code(
                    f"if {self.truth(condition).text} {{ {yes} }} else {{ {no} }}"
                )
        assert_never(node)

    def truth(self, node: Expression) -> Code:
        """The expression as a `bool`."""
        match node:
            case Unary(operator="!", operand=operand):
                return Code(f"!{self.truth(operand).operand}")
            case Binary(operator="&&" | "||"):
                return infix(
                    self.truth(node.left), node.operator, self.truth(node.right)
                )
            case Binary(operator=symbol) if symbol in COMPARISONS:
                return infix(self.value(node.left), symbol, self.value(node.right))
        if node.type.name == "bool":
            return self.value(node)
        return Code(f"{self.value(node).operand} != 0")

    def number(self, node: Number) -> Code:
        """A literal with a suffix, as Rust calls no method on one of unknown type."""
        platform = self.names.api.platform
        if node.type.name == "bool":
            return Code(
                const_expressions.integer(self.names, node.value, node.type),
                atomic=True,
            )
        value = platform.wrap(node.value, node.type)
        literal = Code(
            f"{value}_{const_expressions.fixed_width(platform, node.type)}", value >= 0
        )
        varies = node.type.name in ("char", "long", "unsigned long")
        return self.cast(literal, node.type) if varies else literal

    def count(self, node: Expression) -> str:
        if isinstance(node, Number):
            return str(node.value % 64)
        return self.cast(self.value(node), Primitive("uint32_t")).text

    def cast(self, code: Code, type_: Primitive) -> Code:
        return Code(f"{code.operand} as {rust_type(self.names, type_)}")

    def wrapping(self, method: str, receiver: Expression, argument: str = "") -> Code:
        call = f"{self.value(receiver).operand}.wrapping_{method}({argument})"
        return Code(call, atomic=True)


def infix(left: Code, symbol: str, right: Code) -> Code:
    return Code(f"{left.operand} {symbol} {right.operand}")
