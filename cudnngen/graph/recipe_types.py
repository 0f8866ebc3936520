"""The types of recipes: which converts to which, and what each operator takes."""

import ast
from collections.abc import Mapping
from typing import TypeAlias, get_args

from cudnngen.graph.tree import (
    Apply,
    Constant,
    EnumType,
    Expression,
    Item,
    ListType,
    MakeList,
    Operator,
    OptionalType,
    RecordType,
    Type,
)

INTS = ListType("int")
NONE = OptionalType("nothing")  # The type of `None`, until its place tells more.
EMPTY = MakeList(INTS, ())
TRUE, FALSE = Constant("bool", True), Constant("bool", False)

BASIC: Mapping[str, Type] = {
    "int": "int",
    "float": "float",
    "bool": "bool",
    "str": "text",
    "Tensor": "tensor",
    "Operand": "operand",
    "Node": "node",
    "Graph": "graph",
}

# An operator, what it takes and what it gives. The first that fits is chosen.
Signature: TypeAlias = tuple[Operator, tuple[Type, ...], Type]


def of_numbers(operator: Operator, gives: Type | None = None) -> list[Signature]:
    return [
        (operator, ("int", "int"), gives or "int"),
        (operator, ("float", "float"), gives or "float"),
    ]


LISTS = {each: ListType(each) for each in get_args(Item)}  # By the type of an item.
SIGNATURES: Mapping[type[ast.AST] | str, list[Signature]] = {
    ast.Add: [*of_numbers("+"), *(("join", (e, e), e) for e in LISTS.values())],
    ast.Sub: of_numbers("-"),
    ast.Mult: [*of_numbers("*"), ("repeat", (INTS, "int"), INTS)],
    ast.Div: [("/", ("float", "float"), "float")],
    ast.FloorDiv: [("//", ("int", "int"), "int")],
    ast.Mod: [("%", ("int", "int"), "int")],
    ast.USub: [("negate", ("int",), "int"), ("negate", ("float",), "float")],
    ast.Lt: of_numbers("<", "bool"),
    ast.LtE: of_numbers("<=", "bool"),
    ast.Gt: of_numbers(">", "bool"),
    ast.GtE: of_numbers(">=", "bool"),
    ast.Subscript: [("item", (each, "int"), each.of) for each in LISTS.values()],
    "len": [("length", (each,), "int") for each in LISTS.values()],
    "min": [("min", ("int", "int"), "int")],
    "max": [("max", ("int", "int"), "int")],
    "sqrt": [("sqrt", ("float",), "float")],
}


def converted(value: Expression, wanted: Type) -> Expression | None:
    """The value as one of that type, or None if it cannot be."""
    if value.type == wanted:
        return value
    match wanted, value:
        case "float", Constant("int", int() as number):
            return Constant("float", float(number))
        case "float", _ if value.type == "int":
            return Apply("float", "to_float", (value,))
        case "operand", _ if value.type == "tensor":
            return Apply("operand", "tensor_operand", (value,))
        case "operand", _ if number_ := converted(value, "float"):
            return Apply("operand", "number_operand", (number_,))
        case ListType(), MakeList(items=()):
            return MakeList(wanted, ())
        case OptionalType(), _ if value.type == NONE:
            return Constant(wanted, None)
        case OptionalType(of), _ if present := converted(value, of):
            return Apply(wanted, "some", (present,))
        case _, Apply(_, "unwrap" | "as_tensor" | "as_number", (whole,)):
            return whole if whole.type == wanted else None
    return None


def common_type(a: Expression, b: Expression) -> Type | None:
    candidates = [a.type, b.type]
    if not any(isinstance(e, OptionalType) and e != NONE for e in candidates):
        candidates += [OptionalType(e) for e in candidates if e != NONE]
    fitting = (e for e in candidates if converted(a, e) and converted(b, e))
    return next((each for each in fitting if each != NONE), None)


def negated(condition: Expression) -> Expression:
    match condition:
        case Constant(_, value):
            return FALSE if value else TRUE
        case Apply(_, "not", (inner,)):
            return inner
        case Apply(_, "==" | "!=" as operator, operands):
            return Apply("bool", "!=" if operator == "==" else "==", operands)
        # Not for floats: no comparison holds for a NaN.
        case Apply(_, operator, (a, b)) if operator in OPPOSITES and a.type == "int":
            return Apply("bool", OPPOSITES[operator], (a, b))
    return Apply("bool", "not", (condition,))


OPPOSITES: Mapping[Operator, Operator] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def written(type_: Type) -> str:
    """As a recipe writes it."""
    match type_:
        case EnumType(name):
            return name
        case ListType(of):
            return f"list[{written(of)}]"
        case OptionalType(of):
            return "None" if of == "nothing" else f"{written(of)} | None"
        case RecordType(name):
            return name.pascal
    return next((name for name in BASIC if BASIC[name] == type_), "no value")
