"""The expressions of recipes, in Rust.

Tensors and numbers are `Copy`. A list is a slice as a parameter and a `Vec` anywhere
else, so `expression` borrows one, and `owned` is for what is stored or returned.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from cudnngen.graph import tree
from cudnngen.ir import Enumerator
from cudnngen.roles import Name
from cudnngen.targets.layout import Brackets, Code, between, call
from cudnngen.targets.recipe_speller import (
    C_OPERATORS,
    Binding,
    Calls,
    Form,
    RecipeSpeller,
    Sends,
    Spelling,
)
from cudnngen.targets.rust.checked.scope import Scope
from cudnngen.targets.rust.formatting import STYLE, WIDTH
from cudnngen.targets.rust.names import KEYWORDS, NEVER_RAW

TYPES = {
    "int": "i64",
    "float": "f64",
    "bool": "bool",
    "text": "&str",
    "tensor": "Tensor",
    "operand": "Operand",
    "node": "Node",
    "graph": "&Graph",
    "nothing": "()",
}
FALLIBLE: tuple[tree.Operator, ...]
FALLIBLE = ("result", "scratch", "view", "scalar", "loaded_version")
OPERATORS: Mapping[tree.Operator, Spelling] = {
    **C_OPERATORS,
    "//": Calls("i64::div_euclid"),
    "%": Calls("i64::rem_euclid"),
    "min": Calls("i64::min"),
    "max": Calls("i64::max"),
    "sqrt": Calls("f64::sqrt"),
    "length": Sends("length"),
    "item": Sends("at"),
    "slice": Sends("between"),
    "join": Sends("plus"),
    "repeat": Sends("times"),
    "replace": Sends("with"),
    "contains": Sends("has"),
    "to_float": Form("{0} as f64", Binding.COMPARISON),
    "some": Calls("Some"),
    "is_none": Sends("is_none"),
    "unwrap": Sends("unwrap"),
    "tensor_operand": Calls("Operand::Tensor"),
    "number_operand": Calls("Operand::Number"),
    "is_tensor": Sends("is_tensor"),
    "as_tensor": Sends("unwrap_tensor"),
    "as_number": Sends("unwrap_number"),
    "shape": Sends("shape"),
    "strides": Sends("strides"),
    "dtype": Sends("dtype"),
    "uid": Sends("uid"),
    "alignment": Sends("alignment"),
    "is_input": Sends("is_input"),
    "narrow": Sends("narrow"),
    "tie": Sends("tie"),
    "emit": Sends("emit"),
    "comes_from": Sends("comes_from"),
    **{each: Sends(each, "?") for each in FALLIBLE},
}
GIVE_SLICES = ("shape", "strides", "slice", "unwrap", "some")
NODE_MAKERS = {"node", "number", "choice", "holds", "reads", "writes", "updates"}


class Fork(NamedTuple):
    """A condition as Rust asks it. `if let` takes the side with the value first."""

    text: str
    unwrapped: tree.Variable | None = None  # On the first side.
    is_swapped: bool = False


class RustExpressions(RecipeSpeller):
    style = STYLE
    reserved = KEYWORDS | NEVER_RAW | NODE_MAKERS
    operators = OPERATORS

    def __init__(self, scope: Scope, recipes: tree.Recipes) -> None:
        self.scope = scope
        self.topics = {each.name: each.topic for each in recipes.functions}
        # Of the function or method that is being spelled.
        self.parameters: tuple[tree.Variable, ...] = ()
        self.options: tuple[tree.Variable, ...] = ()
        self.changing: set[tree.Variable] = set()
        self.unwrapped: frozenset[tree.Variable | None] = frozenset()
        self.indent = 0

    def type(self, type_: tree.Type, is_borrowed: bool = False) -> str:
        match type_:
            case tree.EnumType(name):
                return self.scope.names.item(name)
            case tree.ListType(of):
                return f"&[{TYPES[of]}]" if is_borrowed else f"Vec<{TYPES[of]}>"
            case tree.OptionalType(of):
                return f"Option<{self.type(of, is_borrowed)}>"
            case tree.RecordType(name):
                return name.pascal
        return TYPES[type_]

    def parameter_list(self, function: tree.Function) -> list[str]:
        return [
            f"{self.name(each.name)}: {self.type(each.type, is_borrowed=True)}"
            for each in function.parameters
        ]

    # Ownership.

    def expression(self, value: tree.Expression) -> Code:
        if not has_list(value.type):
            is_cloned = is_place(value) and not is_copy(value.type)
            return between("", self.plain(value), ".clone()" if is_cloned else "")
        if self.is_slice(value):
            return self.plain(value)
        if isinstance(value.type, tree.OptionalType):
            return between("", self.bound(value, Binding.ATOM), ".as_deref()")
        return between("&", self.plain(value))

    def owned(self, value: tree.Expression) -> Code:
        match value:
            case _ if not has_list(value.type):
                return self.expression(value)
            case tree.MakeList():
                return between("vec!", self.plain(value))
            case tree.Apply(operator="some", operands=[inner]):
                return call("Some", self.owned(inner))
            case tree.Constant():
                return self.plain(value)
            case _ if not self.is_slice(value):
                return between("", self.plain(value), ".clone()" * is_place(value))
            case _ if isinstance(value.type, tree.OptionalType):
                return between("", self.plain(value), ".map(Vec::from)")
        return between("", self.plain(value), ".to_vec()")

    def plain(self, value: tree.Expression) -> Code:
        """Neither borrowed nor copied."""
        return super().expression(value)

    def bound(self, value: tree.Expression, least: int) -> Code:
        code = self.plain(value)
        return code if self.binding(value) >= least else between("(", code, ")")

    def is_slice(self, value: tree.Expression) -> bool:
        if isinstance(value, tree.Apply):
            return value.operator in GIVE_SLICES
        return isinstance(value, tree.Constant) or value in self.parameters

    # Optional values.

    def fork(self, condition: tree.Expression) -> Fork:
        match condition:
            case tree.Apply(operator="not", operands=[tree.Apply() as inner]):
                if (found := self.fork(inner)).is_swapped:
                    return found._replace(is_swapped=False)
            case tree.Apply(operator="is_none", operands=[tree.Variable() as tested]):
                can_copy = is_copy(tested.type) or self.is_slice(tested)
                if can_copy and tested not in self.changing:
                    pattern = f"let Some({self.name(tested.name)})"
                    return Fork(f"{pattern} = {self.variable(tested)}", tested, True)
        return Fork(str(self.expression(condition)))

    @contextmanager
    def unwrapping(self, variable: tree.Variable | None) -> Iterator[None]:
        """Meanwhile, the variable's name stands for the value in it."""
        before, self.unwrapped = self.unwrapped, self.unwrapped | {variable}
        yield
        self.unwrapped = before

    def sides(self, choice: tree.Choose) -> tuple[str, Code, Code]:
        text, unwrapped, is_swapped = self.fork(choice.condition)
        first, second = (choice.then, choice.otherwise)[:: -1 if is_swapped else 1]
        with self.unwrapping(unwrapped):
            spelled = self.owned(first)
        return text, spelled, self.owned(second)

    # Expressions.

    def apply(self, applied: tree.Apply) -> Code:
        match applied.operator, applied.operands:
            case "not", [tree.Apply(operator="is_none", operands=[optional])]:
                return between("", self.bound(optional, Binding.ATOM), ".is_some()")
            case "and" | "or", _:
                return self.chain(applied)
            case "unwrap", [tree.Variable() as optional] if optional in self.unwrapped:
                return self.name(optional.name)
            case "unwrap", [optional] if is_place(optional):
                return between("", self.expression(optional), ".unwrap()")
            case "==" | "!=", [tree.MakeList() as array, other]:
                # A `Vec` compares with an array, but not an array with a `Vec`.
                return super().apply(applied.replace(operands=(other, array)))
        return super().apply(applied)

    def chain(self, logic: tree.Apply) -> Code:
        """`a && b && c`, with a line for each if it is long."""
        terms: list[tree.Expression] = []
        first: tree.Expression = logic
        while isinstance(first, tree.Apply) and first.operator == logic.operator:
            first, last = first.operands
            terms.insert(0, last)
        least = self.binding(logic) + 1
        parts = [str(self.bound(each, least)) for each in (first, *terms)]
        symbol = "&& " if logic.operator == "and" else "|| "
        is_long = self.indent + len(f"}} else if {f' {symbol}'.join(parts)} {{") > WIDTH
        gap = "\n" + " " * (self.indent + self.step) if is_long else " "
        return (gap + symbol).join(parts)

    def variable(self, variable: tree.Variable) -> str:
        name = self.name(variable.name)
        if variable in self.unwrapped:
            return f"Some({name})"
        return f"options.{name}" if variable in self.options else name

    def constant(self, constant: tree.Constant) -> str:
        match constant.value:
            case Enumerator(name=name):
                return self.scope.names.item(name)
            case bool(truth):
                return str(truth).lower()
            case str(text):
                return f'"{text}"'
            case float(number) if math.isinf(number):
                return "f64::INFINITY" if number > 0 else "f64::NEG_INFINITY"
        return repr(constant.value)

    def choose(self, choice: tree.Choose) -> Code:
        if found := self.with_default(choice):
            return found
        condition, first, second = self.sides(choice)
        return f"if {condition} {{ {first} }} else {{ {second} }}"

    def with_default(self, choice: tree.Choose) -> Code | None:
        """`x.unwrap_or(y)`, where `y` can be worked out even if it is not needed."""
        _, tested, is_swapped = self.fork(choice.condition)
        some, none = (choice.then, choice.otherwise)[:: -1 if is_swapped else 1]
        if tested is None or some != tree.Apply(choice.type, "unwrap", (tested,)):
            return None
        match none:
            case tree.Constant() | tree.Variable() | tree.Apply(operator="dtype"):
                if is_copy(choice.type):
                    return call(f"{self.variable(tested)}.unwrap_or", self.owned(none))
        return None

    def call(self, called: tree.Call) -> Code:
        return between("", self.outcome(called), "?" if called.can_fail else "")

    def outcome(self, called: tree.Call) -> Code:
        return call(self.path(called.function), *map(self.expression, called.arguments))

    def path(self, function: Name) -> str:
        """With its module, so that no variable can shadow it."""
        return f"{self.topics[function]}::{self.name(function)}"

    def make_list(self, made: tree.MakeList) -> Code:
        return Brackets("[", [self.expression(each) for each in made.items], "]")

    def make_record(self, made: tree.MakeRecord) -> Code:
        names = (self.name(each.name) for each in made.type.fields)
        fields = [
            name if value == name else between(f"{name}: ", value)
            for name, value in zip(names, map(self.owned, made.values), strict=True)
        ]
        opening = f"{made.type.name.pascal} {{"
        line = f"{opening} {', '.join(map(str, fields))} }}"
        fits = self.indent + len(f"Ok({line})") <= WIDTH
        return line if fits else Brackets(opening, fields, "}")

    def make_node(self, made: tree.MakeNode) -> Code:
        kind = self.scope.names.item(made.kind.enumerator.name)
        return Brackets(f"node({kind}, [", [*self.settings(made)], "])")

    def settings(self, made: tree.MakeNode) -> Iterator[Code]:
        for each in made.settings:
            match value := each.value:
                case tree.Constant(value=None):
                    continue
                case tree.Apply(operator="some", operands=[inner]):
                    value = inner
            name = self.scope.names.item(each.attribute.enumerator.name)
            yield call(self.node_maker(each), name, self.values(value))

    def node_maker(self, setting: tree.Setting) -> str:
        attribute = setting.attribute
        match element_of(setting.value.type):
            case "node":
                return "holds"
            case "tensor" if attribute.flow == "writes" and not attribute.required:
                return "may_write"
            case "tensor":
                return attribute.flow or "reads"
            case tree.EnumType():
                return "choice"
        return f"number::<{self.scope.type(setting.tag.type)}>"

    def values(self, value: tree.Expression) -> Code:
        """One or many, as an attribute takes them. An empty optional is none."""
        match value.type:
            case "node":
                return between("[", self.expression(value), "]")
            case tree.ListType("node") if not isinstance(value, tree.MakeList):
                return self.owned(value)
            case tree.OptionalType(tree.ListType()):
                return between("", self.expression(value), ".unwrap_or_default()")
            case tree.OptionalType(of) if of != "node":
                return between("", self.bound(value, Binding.ATOM), ".as_slice()")
        return self.expression(value) if is_place(value) else self.plain(value)


def element_of(type_: tree.Type) -> tree.Type:
    if isinstance(type_, tree.OptionalType | tree.ListType):
        return element_of(type_.of)
    return type_


def has_list(type_: tree.Type) -> bool:
    inner = type_.of if isinstance(type_, tree.OptionalType) else type_
    return isinstance(inner, tree.ListType)


def is_copy(type_: tree.Type) -> bool:
    element = element_of(type_)
    if isinstance(element, tree.RecordType):
        return all(is_copy(each.type) for each in element.fields)
    return element != "node" and not has_list(type_)


def is_place(value: tree.Expression) -> bool:
    return isinstance(value, tree.Variable | tree.Field)
