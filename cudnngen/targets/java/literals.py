"""Constants and macros as Java expressions, with C's widths and bits."""

import json
import math
from typing import assert_never

from cudnngen.ir import (
    Api,
    Argument,
    Binary,
    Cast,
    Conditional,
    Enum,
    Expression,
    Macro,
    Number,
    Platform,
    Primitive,
    Type,
    Unary,
)
from cudnngen.ir.expressions import COMPARISONS

BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
WIDEST = Platform()  # Java has one type for C's `long` on every platform.


def java_primitive(type_: Primitive) -> str:
    """The Java type with the same width. An unsigned value keeps its bits in it."""
    if type_.name == "bool":
        return "boolean"
    if not type_.is_integer:
        return type_.name
    return {bits: name for name, bits in BITS.items()}[8 * WIDEST.size_of(type_)]


def as_number(api: Api, type_: Type) -> Primitive | None:
    """The primitive behind a type, which may be an enum or a typedef."""
    if isinstance(enum := api.definition(type_), Enum):
        return enum.underlying
    resolved = api.resolve(type_)
    return resolved if isinstance(resolved, Primitive) else None


def number_literal(value: float, java_type: str) -> str:
    if java_type == "boolean":
        return "true" if value else "false"
    if java_type not in BITS:
        suffix = "f" if java_type == "float" else ""
        if math.isfinite(value):
            return f"{float(value)!r}{suffix}"
        dividend = 0.0 if math.isnan(value) else math.copysign(1, value)
        return f"{dividend}{suffix} / 0"
    suffix = "L" if java_type == "long" else ""
    if value < 1 << BITS[java_type] - 1:
        return f"{value}{suffix}"
    narrowing = f"({java_type}) " if BITS[java_type] < 32 else ""
    return f"{narrowing}{int(value):#x}{suffix}"


def string_constant(value: bytes) -> tuple[str, str]:
    """A type and a literal. Bytes that are not UTF-8 text stay bytes."""
    try:
        # JSON's escapes are Java's, and it writes no line break or quote as \\u.
        return "String", json.dumps(value.decode())
    except UnicodeDecodeError:
        listed = ", ".join(number_literal(each, "byte") for each in value)
        return "byte[]", f"{{{listed}}}"


class MacroBody:
    """Each C value is held in an `int` or a `long`; a narrower one is extended."""

    def __init__(self, api: Api, macro: Macro, parameters: dict[str, str]) -> None:
        self.platform = api.platform
        self.macro = macro
        self.parameters = parameters

    def __str__(self) -> str:
        body = self.macro.body
        text, returns = self.number(body), java_primitive(body.type)
        if returns == "boolean":
            return self.truth(body)
        if returns == "long":
            return self.widened(text, body.type)
        return text if returns == "int" else f"({returns}) {text}"

    def is_long(self, type_: Primitive) -> bool:
        return self.platform.size_of(type_) == 8

    def widened(self, text: str, source: Primitive) -> str:
        if self.is_long(source):
            return text
        signed = self.platform.is_signed(source)
        return f"((long) {text})" if signed else f"({text} & 0xffffffffL)"

    def narrowed(self, text: str, target: Primitive) -> str:
        bits = 8 * self.platform.size_of(target)
        if bits < 32 and not self.platform.is_signed(target):
            return f"((int) {text} & {(1 << bits) - 1:#x})"
        return f"(({'byte' if bits == 8 else 'short' if bits == 16 else 'int'}) {text})"

    def number(self, node: Expression) -> str:
        match node:
            case Number(value=value):
                holder = "long" if self.is_long(node.type) else "int"
                literal = number_literal(value, holder)
                return f"({literal})" if value < 0 else literal
            case Argument():
                return self.argument(node)
            case Cast(type=Primitive(name="bool"), operand=operand):
                return f"({self.truth(operand)} ? 1 : 0)"
            case Cast(operand=operand) if self.is_long(node.type):
                return self.widened(self.number(operand), operand.type)
            case Cast(operand=operand):
                if self.platform.size_of(node.type) == 4 and not self.is_long(
                    operand.type
                ):
                    return self.number(operand)
                return self.narrowed(self.number(operand), node.type)
            case Unary(operator="-" | "~" as operator, operand=operand):
                return f"({operator}{self.number(operand)})"
            case Binary() if node.operator not in (*COMPARISONS, "&&", "||"):
                return self.arithmetic(node)
            case Unary() | Binary():
                return f"({self.truth(node)} ? 1 : 0)"
            case Conditional(condition=condition, then=then, otherwise=otherwise):
                choices = f"{self.number(then)} : {self.number(otherwise)}"
                return f"({self.truth(condition)} ? {choices})"
        assert_never(node)

    def argument(self, node: Argument) -> str:
        name, declared = self.parameters[node.name], java_primitive(node.type)
        if declared == "boolean":
            return f"({name} ? 1 : 0)"
        fits = declared == ("long" if self.is_long(node.type) else "int")
        return name if fits else self.narrowed(name, node.type)

    def arithmetic(self, node: Binary) -> str:
        left, right = self.number(node.left), self.number(node.right)
        if not self.platform.is_signed(node.type):
            if method := {"/": "divide", "%": "remainder"}.get(node.operator):
                return f"{self.box(node.type)}.{method}Unsigned({left}, {right})"
            if node.operator == ">>":
                return f"({left} >>> {right})"
        return f"({left} {node.operator} {right})"

    def truth(self, node: Expression) -> str:
        match node:
            case Unary(operator="!", operand=operand):
                return f"(!{self.truth(operand)})"
            case Binary(operator="&&" | "||" as operator, left=left, right=right):
                return f"({self.truth(left)} {operator} {self.truth(right)})"
            case Binary(operator=operator, left=left) if operator in COMPARISONS:
                first, second = self.number(left), self.number(node.right)
                if self.platform.is_signed(left.type):
                    return f"({first} {operator} {second})"
                order = f"{self.box(left.type)}.compareUnsigned({first}, {second})"
                return f"({order} {operator} 0)"
        return f"({self.number(node)} != 0)"

    def box(self, type_: Primitive) -> str:
        # In full, since a header may have a constant or a type called Long.
        return "java.lang.Long" if self.is_long(type_) else "java.lang.Integer"
