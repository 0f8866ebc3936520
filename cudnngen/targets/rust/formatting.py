"""Line breaks where rustfmt would put them, as running it would be slow."""

from collections.abc import Sequence

from cudnngen.ir import FunctionType
from cudnngen.targets.rust.names import Names
from cudnngen.targets.rust.type_spelling import arrow, parameter_list, rust_type

WIDTH = 100
INDENT = "    "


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


def listing(head: str, entries: Sequence[str], tail: str, indent: str = "") -> str:
    """All on one line if that fits, else one entry a line."""
    line = f"{indent}{head}{', '.join(entries)}{tail}"
    if len(line) <= WIDTH or not entries:
        return line
    lines = [head, *(f"{INDENT}{entry}," for entry in entries), tail]
    return "\n".join(indent + each for each in lines)


def callback(names: Names, left: str, signature: FunctionType) -> str:
    option = names.core("Option")
    whole = f"{option}<{rust_type(names, signature)}>"
    if len(f"{INDENT}{whole};") <= WIDTH:
        return assignment(left, whole)
    tail = f"){arrow(names, signature.returns)},"
    inner = listing(
        'unsafe extern "C" fn(', parameter_list(names, signature), tail, INDENT
    )
    return f"{left} = {option}<\n{inner}\n>;"
