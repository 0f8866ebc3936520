"""Recipes, and the methods of `Graph`, in Python. A list is a tuple there."""

import math
from collections.abc import Mapping

from cudnngen.graph import tree
from cudnngen.ir import Enumerator
from cudnngen.roles import Name
from cudnngen.targets.layout import Brackets, Code, between, call, wrap
from cudnngen.targets.python import syntax
from cudnngen.targets.python.docstrings import quoted, section
from cudnngen.targets.python.graph.names import argument_name, class_name
from cudnngen.targets.python.names import KEYWORDS
from cudnngen.targets.recipe_speller import (
    C_OPERATORS,
    Binding,
    Calls,
    Form,
    Infix,
    RecipeSpeller,
    Sends,
    Spelling,
)

SAME = Form("{0}")
OPERATORS: Mapping[tree.Operator, Spelling] = {
    **C_OPERATORS,
    "//": Infix("//", Binding.PRODUCT),
    "%": Infix("%", Binding.PRODUCT),
    "min": Calls("min"),
    "max": Calls("max"),
    "sqrt": Calls("_math.sqrt"),
    "and": Infix("and", Binding.AND),
    "or": Infix("or", Binding.OR),
    "not": Form("not {0}", Binding.COMPARISON),
    "length": Calls("len"),
    "item": Form("{0}[{1}]"),
    "slice": Form("{0}[{1}:{2}]"),
    "join": Infix("+", Binding.SUM),
    "repeat": Infix("*", Binding.PRODUCT),
    "replace": Calls("_arguments.replaced"),
    "contains": Calls("_operator.contains"),
    "to_float": Calls("float"),
    "some": SAME,
    "is_none": Form("{0} is None", Binding.COMPARISON),
    "unwrap": SAME,
    "tensor_operand": SAME,
    "number_operand": SAME,
    "is_tensor": Form("isinstance({0}, Tensor)"),
    "as_tensor": SAME,
    "as_number": SAME,
    "shape": Form("{0}.shape"),
    "strides": Form("{0}.strides"),
    "dtype": Form("{0}.dtype"),
    "uid": Form("{0}.uid"),
    "alignment": Form("{0}.alignment"),
    "is_input": Form("{0}._is_input"),
    "result": Sends("_result"),
    "scratch": Sends("_scratch"),
    "tie": Sends("_tie"),
    "narrow": Sends("_narrow"),
    "view": Sends("_view"),
    "scalar": Sends("_scalar"),
    "emit": Sends("_emit"),
    "comes_from": Sends("_comes_from"),
    "loaded_version": Sends("_loaded_version"),
}
CLASSES: Mapping[tree.Type, str] = {
    "text": "str",
    "tensor": "Tensor",
    "operand": "Tensor | float",
    "node": "Node",
    "graph": "GraphBase",
    "nothing": "None",
}


class PythonRecipes(RecipeSpeller):
    style, operators = syntax.STYLE, OPERATORS
    reserved = KEYWORDS | {"float", "isinstance", "len", "list", "max", "min", "range"}
    semicolon = end_line = ""
    if_line, else_if_line, else_line = "if {}:", "elif {}:", "else:"

    def __init__(self, raw: Mapping[str, str]) -> None:
        self.raw = raw

    def field_name(self, name: Name) -> str:
        return f"{name.snake}_" if name.snake in KEYWORDS else name.snake

    def type(self, type_: tree.Type) -> str:
        match type_:
            case tree.EnumType(name):
                return self.raw[name]
            case tree.ListType(of):
                return f"tuple[{self.type(of)}, ...]"
            case tree.OptionalType(of):
                return f"{self.type(of)} | None"
            case tree.RecordType(name):
                return name.pascal
        return CLASSES.get(type_, type_)

    def signature(self, function: tree.Function) -> str:
        listed = [
            f"{self.name(e.name)}: {self.type(e.type)}" for e in function.parameters
        ]
        opening = f"def {self.name(function.name)}("
        return self.style.listed(
            opening, listed, f") -> {self.type(function.returns)}:"
        )

    def constant(self, constant: tree.Constant) -> str:
        match constant.value:
            case Enumerator(name=name):
                return self.raw[name]
            case str(text):
                return f'"{text}"'
            case float(number) if math.isinf(number):
                return "_math.inf" if number > 0 else "-_math.inf"
        return repr(constant.value)

    def choose(self, choice: tree.Choose) -> Code:
        then, test = (
            self.bound(e, Binding.OR) for e in (choice.then, choice.condition)
        )
        return between(f"{then} if {test} else ", self.expression(choice.otherwise))

    def call(self, called: tree.Call) -> Code:
        return call(self.name(called.function), *map(self.expression, called.arguments))

    def make_list(self, made: tree.MakeList) -> Code:
        items = [self.expression(each) for each in made.items]
        return f"({items[0]},)" if len(items) == 1 else Brackets("(", items)

    def make_record(self, made: tree.MakeRecord) -> Code:
        return call(made.type.name.pascal, *map(self.expression, made.values))

    def make_node(self, made: tree.MakeNode) -> Code:
        settings = (
            between(f"{argument_name(each.attribute)}=", self.expression(each.value))
            for each in made.settings
        )
        return call("Node", f"_descriptors.{class_name(made.kind)}", *settings)

    def field(self, field: tree.Field) -> Code:
        record = self.bound(field.record, Binding.ATOM)
        return between("", record, f".{self.field_name(field.name)}")

    def apply(self, applied: tree.Apply) -> Code:
        match applied.operator, applied.operands:
            case "not", [tree.Apply(operator="is_none", operands=[value])]:
                return f"{self.bound(value, Binding.SUM)} is not None"
        return super().apply(applied)

    def define(self, statement: tree.Define) -> Code:
        return self.assign(tree.Assign(statement.variable, statement.value))

    def refuse(self, statement: tree.Refuse) -> Code:
        parts = [e if isinstance(e, str) else self.printed(e) for e in statement.parts]
        is_plain = all(isinstance(each, str) for each in statement.parts)
        prefix = "" if is_plain else "f"
        return call("raise ValueError", f'{prefix}"{"".join(parts)}"')

    def printed(self, value: tree.Expression) -> str:
        if isinstance(value.type, tree.EnumType):
            return f"{{{self.bound(value, Binding.ATOM)}.name}}"
        # Before Python 3.12, a field cannot hold the quote of its string.
        code = str(self.bound(value, Binding.OR)).replace('"', "'")
        is_list = isinstance(value.type, tree.ListType)
        return f"{{list({code})}}" if is_list else f"{{{code}}}"

    def for_line(self, loop: tree.For) -> str:
        from_zero = loop.start == tree.Constant("int", 0)
        bounds = [loop.end] if from_zero else [loop.start, loop.end]
        counted = call("range", *map(self.expression, bounds))
        return f"for {self.name(loop.counter.name)} in {counted}:"


class PythonMethods(PythonRecipes):
    """A method checks each argument as it hands it to its recipe."""

    reserved = KEYWORDS | {"self"}

    def __init__(self, raw: Mapping[str, str], data_type: str) -> None:
        super().__init__(raw)
        self.data_type = data_type  # It also goes by name, or as a type of PyTorch.

    def accepted(self, type_: tree.Type) -> str:
        match type_:
            case tree.ListType("int"):
                return "int | Sequence[int]"
            case tree.ListType(of):
                return f"Sequence[{self.type(of)}]"
            case tree.OptionalType(of):
                return f"{self.accepted(of)} | None"
        return "object" if self.type(type_) == self.data_type else self.type(type_)

    def declared(self, variable: tree.Variable) -> str:
        return f"{self.name(variable.name)}: {self.accepted(variable.type)}"

    def heading(self, method: tree.Method) -> str:
        listed = ["self", *map(self.declared, method.parameters)]
        listed += ["*"] if method.options else []
        for each in method.options:
            listed.append(
                f"{self.declared(each.variable)} = {self.expression(each.default)}"
            )
        closing = f") -> {self.type(method.call.type)}:"
        return self.style.listed(f"def {self.name(method.name)}(", listed, closing, 4)

    def docstring(self, method: tree.Method) -> str:
        width = syntax.WIDTH - 15
        blocks = [wrap(each, width) for each in method.doc.split("\n\n")]
        options = (e for e in method.options if e.doc)
        notes = [f"{self.name(each.variable.name)}: {each.doc}" for each in options]
        blocks += section("Args", notes, width)
        return quoted("\n\n".join(map("\n".join, blocks)), 8)

    def forwarded(self, method: tree.Method) -> str:
        recipe = PythonRecipes(self.raw).name(method.call.function)
        arguments = map(self.expression, method.call.arguments)
        return self.style.lay_out(call(f"return _recipes.{recipe}", *arguments), 8)

    def variable(self, variable: tree.Variable) -> str:
        name = self.name(variable.name)
        return "self" if variable.type == "graph" else self.checked(variable.type, name)

    def checked(self, type_: tree.Type, name: str) -> str:
        label = f'"{name}"'
        match type_:
            case tree.OptionalType(of):
                return f"None if {name} is None else {self.checked(of, name)}"
            case tree.EnumType() if self.type(type_) == self.data_type:
                return f"data_type({name})"
            case tree.EnumType():
                return f"_arguments.member({name}, {self.type(type_)}, {label})"
            case "tensor":
                return f"self._own({name}, {label})"
            case "operand":
                return f"_arguments.operand(self, {name}, {label})"
            case tree.ListType("tensor"):
                return f"_arguments.tensors(self, {name}, {label})"
        return f"_arguments.{CHECKS[type_]}({name}, {label})"


CHECKS: Mapping[tree.Type, str] = {
    "int": "integer",
    "float": "real",
    "bool": "flag",
    tree.ListType("int"): "integers",
    tree.ListType("float"): "reals",
}
