"""A macro's body in Python, whose integers neither wrap nor divide as C's do."""

from collections.abc import Mapping
from typing import assert_never

from cudnngen import ir
from cudnngen.ir.expressions import COMPARISONS
from cudnngen.targets.python.ctypes_spelling import CTYPES

CALLS = {"/": "_rt.divide", "%": "_rt.remainder"}


def python_expression(expression: ir.Expression, names: Mapping[str, str]) -> str:
    """Each part is written as a name, a number or a call, so needs no parentheses."""

    def write(node: ir.Expression) -> str:
        def wrapped(text: str) -> str:
            return f"_rt.wrap({CTYPES[node.type.name]}, {text})"

        match node:
            case ir.Number(value=value):
                return str(value)
            case ir.Argument(name=name):
                return names[name]
            case ir.Cast(operand=operand):
                return wrapped(write(operand))
            case ir.Unary(operator="!", operand=operand):
                return f"int(not {write(operand)})"
            case ir.Unary(operator=operator, operand=operand):
                return wrapped(f"{operator}{write(operand)}")
            case ir.Binary(operator=symbol):
                left, right = write(node.left), write(node.right)
                if symbol in CALLS:
                    call = f"{CALLS[symbol]}({left}, {right})"
                    # Only the lowest value, divided by -1, can overflow.
                    fits = isinstance(node.right, ir.Number) and node.right.value != -1
                    return call if fits or symbol == "%" else wrapped(call)
                if symbol in COMPARISONS:
                    return f"int({left} {symbol} {right})"
                if symbol in ("&&", "||"):
                    word = "and" if symbol == "&&" else "or"
                    return f"int({left} != 0 {word} {right} != 0)"
                return wrapped(f"{left} {symbol} {right}")
            case ir.Conditional(condition=condition, then=then, otherwise=otherwise):
                yes, no = write(then), write(otherwise)
                return f"int({yes} if {write(condition)} else {no})"
        assert_never(node)

    return write(expression)
