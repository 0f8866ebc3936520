"""The body of an integer macro in Java, with C's widths and signs."""

from typing import NamedTuple, assert_never

from cudnngen import ir
from cudnngen.ir.expressions import COMPARISONS
from cudnngen.targets.java.literals import BY_BITS, java_primitive, number_literal


class MacroBody(NamedTuple):
    """Each C value is held in an `int` or a `long`; a narrower one is extended."""

    platform: ir.Platform
    parameters: dict[str, str]  # The Java name of each.

    def result(self, body: ir.Expression) -> str:
        text, returns = self.number(body), java_primitive(body.type)
        if returns == "boolean":
            return self.truth(body)
        if returns == "long":
            return self.widened(text, body.type)
        return text if returns == "int" else f"({returns}) {text}"

    def is_long(self, type_: ir.Primitive) -> bool:
        return self.platform.size_of(type_) == 8

    def widened(self, text: str, source: ir.Primitive) -> str:
        if self.is_long(source):
            return text
        signed = self.platform.is_signed(source)
        return f"((long) {text})" if signed else f"({text} & 0xffffffffL)"

    def narrowed(self, text: str, target: ir.Primitive) -> str:
        bits = 8 * self.platform.size_of(target)
        if bits < 32 and not self.platform.is_signed(target):
            return f"((int) {text} & {(1 << bits) - 1:#x})"
        return f"(({BY_BITS[min(bits, 32)]}) {text})"

    def number(self, node: ir.Expression) -> str:
        match node:
            case ir.Number(value=value):
                holder = "long" if self.is_long(node.type) else "int"
                literal = number_literal(value, holder)
                return f"({literal})" if value < 0 else literal
            case ir.Argument():
                return self.argument(node)
            case ir.Cast(type=ir.Primitive(name="bool"), operand=operand):
                return f"({self.truth(operand)} ? 1 : 0)"
            case ir.Cast(operand=operand) if self.is_long(node.type):
                return self.widened(self.number(operand), operand.type)
            case ir.Cast(operand=operand):
                is_int = self.platform.size_of(node.type) == 4
                if is_int and not self.is_long(operand.type):
                    return self.number(operand)
                return self.narrowed(self.number(operand), node.type)
            case ir.Unary(operator="-" | "~" as operator, operand=operand):
                return f"({operator}{self.number(operand)})"
            case ir.Binary() if node.operator not in (*COMPARISONS, "&&", "||"):
                return self.arithmetic(node)
            case ir.Unary() | ir.Binary():
                return f"({self.truth(node)} ? 1 : 0)"
            case ir.Conditional(condition=condition, then=then, otherwise=otherwise):
                choices = f"{self.number(then)} : {self.number(otherwise)}"
                return f"({self.truth(condition)} ? {choices})"
        assert_never(node)

    def argument(self, node: ir.Argument) -> str:
        name, declared = self.parameters[node.name], java_primitive(node.type)
        if declared == "boolean":
            return f"({name} ? 1 : 0)"
        fits = declared == ("long" if self.is_long(node.type) else "int")
        return name if fits else self.narrowed(name, node.type)

    def arithmetic(self, node: ir.Binary) -> str:
        left, right = self.number(node.left), self.number(node.right)
        if not self.platform.is_signed(node.type):
            if method := {"/": "divide", "%": "remainder"}.get(node.operator):
                return f"{self.box(node.type)}.{method}Unsigned({left}, {right})"
            if node.operator == ">>":
                return f"({left} >>> {right})"
        return f"({left} {node.operator} {right})"

    def truth(self, node: ir.Expression) -> str:
        match node:
            case ir.Unary(operator="!", operand=operand):
                return f"(!{self.truth(operand)})"
            case ir.Binary(operator="&&" | "||" as operator, left=left, right=right):
                return f"({self.truth(left)} {operator} {self.truth(right)})"
            case ir.Binary(operator=operator, left=left) if operator in COMPARISONS:
                first, second = self.number(left), self.number(node.right)
                if self.platform.is_signed(left.type):
                    return f"({first} {operator} {second})"
                order = f"{self.box(left.type)}.compareUnsigned({first}, {second})"
                return f"({order} {operator} 0)"
        return f"({self.number(node)} != 0)"

    def box(self, type_: ir.Primitive) -> str:
        # In full, since a header may have a constant or a type called Long.
        return "java.lang.Long" if self.is_long(type_) else "java.lang.Integer"
