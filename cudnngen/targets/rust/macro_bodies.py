"""The body of an integer macro in Rust, wrapping where C wraps."""

from typing import NamedTuple, assert_never

from cudnngen import ir
from cudnngen.ir.expressions import COMPARISONS
from cudnngen.targets.rust.const_expressions import fixed_width, integer
from cudnngen.targets.rust.names import Names
from cudnngen.targets.rust.type_spelling import rust_type

ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem"}
SHIFTS = {"<<": "shl", ">>": "shr"}


class Term(NamedTuple):
    text: str
    atomic: bool = False  # Needs no parentheses as an operand.

    @property
    def operand(self) -> str:
        return self.text if self.atomic else f"({self.text})"


def macro_body(names: Names, macro: ir.Macro) -> str:
    body = Translator(names, macro).value(macro.body).text
    enum = names.api.definition(macro.returns)
    return f"{names.item(enum.name)}({body})" if isinstance(enum, ir.Enum) else body


class Translator:
    def __init__(self, names: Names, macro: ir.Macro) -> None:
        self.names = names
        self.arguments = names.parameters(macro.parameters)

    def value(self, node: ir.Expression) -> Term:
        match node:
            case ir.Number():
                return self.number(node)
            case ir.Argument(name=name):
                return Term(self.arguments[name], atomic=True)
            case ir.Cast(type=ir.Primitive(name="bool"), operand=operand):
                return self.truth(operand)
            case ir.Cast(operand=operand):
                return self.cast(self.value(operand), node.type)
            case ir.Unary(operator="-", operand=operand):
                return self.wrapping("neg", operand)
            case ir.Unary(operator="~", operand=operand):
                return Term(f"!{self.value(operand).operand}")
            case ir.Binary(operator=symbol) if symbol in ARITHMETIC:
                right = self.value(node.right).text
                return self.wrapping(ARITHMETIC[symbol], node.left, right)
            case ir.Binary(operator=symbol) if symbol in SHIFTS:
                return self.wrapping(SHIFTS[symbol], node.left, self.count(node.right))
            case ir.Binary(operator="&" | "|" | "^" as symbol, left=left):
                return infix(self.value(left), symbol, self.value(node.right))
            case ir.Unary() | ir.Binary():
                return self.cast(self.truth(node), node.type)
            case ir.Conditional(condition=condition, then=then, otherwise=otherwise):
                yes, no = self.value(then).text, self.value(otherwise).text
                return Term(
                    f"if {self.truth(condition).text} {{ {yes} }} else {{ {no} }}"
                )
        assert_never(node)

    def truth(self, node: ir.Expression) -> Term:
        """The expression as a `bool`."""
        match node:
            case ir.Unary(operator="!", operand=operand):
                return Term(f"!{self.truth(operand).operand}")
            case ir.Binary(operator="&&" | "||" as symbol):
                return infix(self.truth(node.left), symbol, self.truth(node.right))
            case ir.Binary(operator=symbol) if symbol in COMPARISONS:
                return infix(self.value(node.left), symbol, self.value(node.right))
        if node.type.name == "bool":
            return self.value(node)
        return Term(f"{self.value(node).operand} != 0")

    def number(self, node: ir.Number) -> Term:
        """A literal with a suffix: Rust must know its type to call a method on it."""
        platform = self.names.api.platform
        if node.type.name == "bool":
            return Term(integer(self.names, node.value, node.type), atomic=True)
        value = platform.wrap(node.value, node.type)
        literal = Term(f"{value}_{fixed_width(platform, node.type)}", value >= 0)
        varies = node.type.name in ("char", "long", "unsigned long")
        return self.cast(literal, node.type) if varies else literal

    def count(self, node: ir.Expression) -> str:
        if isinstance(node, ir.Number):
            return str(node.value % 64)
        return self.cast(self.value(node), ir.Primitive("uint32_t")).text

    def cast(self, code: Term, type_: ir.Primitive) -> Term:
        return Term(f"{code.operand} as {rust_type(self.names, type_)}")

    def wrapping(
        self, method: str, receiver: ir.Expression, argument: str = ""
    ) -> Term:
        call = f"{self.value(receiver).operand}.wrapping_{method}({argument})"
        return Term(call, atomic=True)


def infix(left: Term, symbol: str, right: Term) -> Term:
    return Term(f"{left.operand} {symbol} {right.operand}")
