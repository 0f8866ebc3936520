"""Declarations broken where rustfmt would break them."""

from cudnngen.ir import FunctionType
from cudnngen.targets.layout import Brackets, Style
from cudnngen.targets.rust.names import Names
from cudnngen.targets.rust.type_spelling import function_pointer

WIDTH = 100
INDENT = "    "
STYLE = Style(WIDTH)


def assignment(left: str, right: str) -> str:
    line = f"{left} = {right};"
    if len(line) <= WIDTH or len(f"{INDENT}{right};") > WIDTH:
        return line
    return f"{left} =\n{INDENT}{right};"


def constant(name: str, type_: str, value: str) -> str:
    left = f"pub const {name}: {type_}"
    if len(f"{left} =") > WIDTH:
        return f"pub const {name}:\n{INDENT}{type_} = {value};"
    return assignment(left, value)


def callback(names: Names, left: str, signature: FunctionType) -> str:
    option = names.core("Option")
    function = function_pointer(names, signature)
    whole = f"{option}<{function}>"
    if len(f"{INDENT}{whole};") <= WIDTH:
        return assignment(left, whole)
    return STYLE.lay_out(Brackets(f"{left} = {option}<", [function], ">;"))
