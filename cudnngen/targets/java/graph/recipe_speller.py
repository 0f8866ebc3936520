"""Recipes in Java."""

import math
from collections.abc import Mapping

from cudnngen import ir
from cudnngen.graph import tree
from cudnngen.roles import Name
from cudnngen.targets.java.checked.scope import STYLE, Scope
from cudnngen.targets.java.graph.typed_descriptors import setter_name
from cudnngen.targets.java.reserved import JAVA_KEYWORDS, OBJECT_METHODS, words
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

BASIC: Mapping[tree.Type, str] = {
    "int": "long",
    "float": "double",
    "bool": "boolean",
    "text": "String",
    "tensor": "Tensor",
    "operand": "Operand",
    "node": "Node",
    "graph": "Draft",
    "nothing": "void",
}
BOXED: Mapping[tree.Type, str] = {"int": "Long", "float": "Double", "bool": "Boolean"}
OPERATORS: Mapping[tree.Operator, Spelling] = {
    **C_OPERATORS,
    "//": Calls("Math.floorDiv"),
    "%": Calls("Math.floorMod"),
    "min": Calls("Math.min"),
    "max": Calls("Math.max"),
    "sqrt": Calls("Math.sqrt"),
    "length": Form("{0}.length"),
    "item": Calls("at"),
    "slice": Calls("slice"),
    "join": Calls("join"),
    "repeat": Calls("repeat"),
    "replace": Calls("replace"),
    "contains": Calls("contains"),
    "to_float": Form("(double) {0}", Binding.PREFIX),
    "some": Form("{0}"),
    "is_none": Form("{0} == null", Binding.COMPARISON),
    "unwrap": Form("{0}"),
    "tensor_operand": Calls("new Operand"),
    "number_operand": Calls("new Operand"),
    "is_tensor": Sends("isTensor"),
    "as_tensor": Form("{0}.tensor"),
    "as_number": Form("{0}.number"),
    "shape": Form("{0}.shape"),
    "strides": Form("{0}.strides"),
    "dtype": Form("{0}.dataType"),
    "uid": Form("{0}.uid"),
    "alignment": Form("{0}.alignment"),
    "is_input": Form("{0}.isInput"),
    "result": Sends("result"),
    "scratch": Sends("scratch"),
    "tie": Sends("tie"),
    "narrow": Sends("narrow"),
    "view": Sends("view"),
    "scalar": Sends("scalar"),
    "emit": Sends("emit"),
    "comes_from": Sends("comesFrom"),
    "loaded_version": Sends("loadedVersion"),
}
# What recipes import from Lists.java and Setting.java, and so cannot be called.
IMPORTED = words("""
    at below contains doubles holds join longs mayWrite of reads repeat replace set
    slice updates values writes
""")
LARGEST_SHORT = 1 << 15  # The product of two such literals still fits an int.


def is_array(type_: tree.Type) -> bool:
    return isinstance(type_, tree.ListType) and type_.of in BOXED


def recipes_class(topic: str) -> str:
    return Name((*topic.split("_"), "recipes")).pascal


class JavaRecipeSpeller(RecipeSpeller):
    style = STYLE
    reserved = JAVA_KEYWORDS | OBJECT_METHODS | words("draft options")
    operators = OPERATORS

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.enum_of = {e.name: enum for enum in scope.enums for e in enum.enumerators}

    def cased(self, name: Name) -> str:
        return name.camel

    def function_name(self, name: Name) -> str:
        return self.name(name) + "_" * (name.camel in IMPORTED)

    def type(self, type_: tree.Type) -> str:
        match type_:
            case tree.EnumType(name=name):
                return self.scope.classes[name]
            case tree.ListType(of=item):
                return f"{BASIC[item]}[]" if item in BOXED else f"List<{BASIC[item]}>"
            case tree.OptionalType(of=inner):
                return BOXED.get(inner) or self.type(inner)
            case tree.RecordType(name=name):
                return name.pascal
        return BASIC[type_]

    def declaration(self, variable: tree.Variable) -> str:
        return f"{self.type(variable.type)} {self.name(variable.name)}"

    def signature(self, function: tree.Function) -> str:
        name = self.function_name(function.name)
        opening = f"static {self.type(function.returns)} {name}("
        parameters = map(self.declaration, function.parameters)
        return self.style.listed(opening, parameters, ") {", 4)

    def enumerator(self, enumerator: ir.Enumerator) -> str:
        """Each file imports the data types, which are most of them."""
        owner = self.scope.classes[self.enum_of[enumerator.name].name]
        return enumerator.name if owner == "DataType" else f"{owner}.{enumerator.name}"

    def constant(self, constant: tree.Constant) -> str:
        match constant.value:
            case None:
                return "null"
            case ir.Enumerator() as enumerator:
                return self.enumerator(enumerator)
            case str(text):
                return f'"{text}"'
            case bool(truth):
                return str(truth).lower()
            case number if math.isinf(number):
                return f"Double.{'POSITIVE' if number > 0 else 'NEGATIVE'}_INFINITY"
            case number if constant.type == "float":
                return repr(float(number))
            case number:
                return f"{number}{'L' * (abs(number) > LARGEST_SHORT)}"

    def spelling(self, applied: tree.Apply) -> Spelling:
        first = applied.operands[0]
        negation = "!" * (applied.operator == "!=")
        match applied.operator, applied.operands:
            case "==" | "!=", _ if is_array(first.type):
                return Calls(f"{negation}Arrays.equals")
            case "==" | "!=", [_, tree.Constant()]:
                pass  # A listed enumerator is a single object.
            case "==" | "!=", _ if isinstance(first.type, tree.EnumType):
                binding = Binding.PREFIX if negation else Binding.ATOM
                return Form(negation + "{0}.equals({1})", binding)
            case "length", _ if not is_array(first.type):
                return Sends("size")
            case "item", [_, tree.Constant(value=int(at))] if at >= 0:
                return Form("{0}[{1}]") if is_array(first.type) else Sends("get")
            case "some", _ if first.type in BOXED:
                return Calls(f"{BOXED[first.type]}.valueOf")
            case "unwrap", _ if applied.type in BOXED:  # Or == would compare objects.
                return Sends(f"{BASIC[applied.type]}Value")
        return super().spelling(applied)

    def apply(self, applied: tree.Apply) -> Code:
        match applied.operator, applied.operands:
            case "not", [tree.Apply(operator="is_none", operands=[value])]:
                return f"{self.bound(value, Binding.ATOM)} != null"
        return super().apply(applied)

    def binding(self, value: tree.Expression) -> int:
        match value:
            case tree.Apply(operator="not", operands=[tree.Apply(operator="is_none")]):
                return Binding.COMPARISON
        return super().binding(value)

    def choose(self, choice: tree.Choose) -> Code:
        condition = self.bound(choice.condition, Binding.OR)
        then = self.bound(choice.then, Binding.OR)
        return between(f"{condition} ? {then} : ", self.expression(choice.otherwise))

    def call(self, called: tree.Call) -> Code:
        name = self.function_name(called.function)
        return call(name, *map(self.expression, called.arguments))

    def make_list(self, made: tree.MakeList) -> Code:
        maker = f"{BASIC[made.type.of]}s" if is_array(made.type) else "List.of"
        return call(maker, *map(self.expression, made.items))

    def make_record(self, made: tree.MakeRecord) -> Code:
        return call(f"new {made.type.name.pascal}", *map(self.expression, made.values))

    def make_node(self, made: tree.MakeNode) -> Code:
        settings = (
            self.setting(each)
            for each in made.settings
            if not (isinstance(each.value, tree.Constant) and each.value.value is None)
        )
        return call("new Node", made.kind.enumerator.name, *settings)

    def setting(self, setting: tree.Setting) -> Code:
        attribute, held = setting.attribute, setting.value.type
        while isinstance(held, tree.OptionalType | tree.ListType):
            held = held.of
        verb = "holds" if held == "node" else setter_name(setting.tag)
        if held == "tensor":
            is_spare = attribute.flow == "writes" and not attribute.required
            verb = "mayWrite" if is_spare else attribute.flow or "reads"
        name, value = attribute.enumerator.name, self.expression(setting.value)
        if attribute.below:
            value = call("below", str(attribute.below), name, value)
        return call(verb, name, value)

    def define(self, statement: tree.Define) -> Code:
        declaration = self.declaration(statement.variable)
        return between(f"{declaration} = ", self.expression(statement.value))

    def refuse(self, statement: tree.Refuse) -> Code:
        parts = list(map(self.message_part, statement.parts))
        if not isinstance(statement.parts[0], str):
            parts[0] = f"String.valueOf({parts[0]})"
        return Brackets("throw new IllegalArgumentException(", [" + ".join(parts)])

    def message_part(self, part: str | tree.Expression) -> str:
        if isinstance(part, str):
            return f'"{part}"'
        if is_array(part.type):
            return f"Arrays.toString({self.expression(part)})"
        return str(self.bound(part, Binding.PRODUCT))

    def for_line(self, loop: tree.For) -> str:
        name, start = self.name(loop.counter.name), self.expression(loop.start)
        end = self.bound(loop.end, Binding.SUM)
        return f"for (long {name} = {start}; {name} < {end}; {name}++) {{"
