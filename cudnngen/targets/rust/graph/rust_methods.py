"""The public methods of `Graph`, which check their tensors and call a recipe."""

from typing import NamedTuple

from cudnngen.graph import tree
from cudnngen.targets import layout
from cudnngen.targets.layout import Brackets, Code, between, call
from cudnngen.targets.rust.graph.rust_expressions import element_of
from cudnngen.targets.rust.graph.rust_recipes import RustRecipes


class OptionField(NamedTuple):
    name: str
    type: str
    default: Code
    doc: str


class Method:
    def __init__(
        self, method: tree.Method, speller: RustRecipes, feature: str | None
    ) -> None:
        self.method, self.speller, self.feature = method, speller, feature
        speller.parameters = method.parameters
        speller.options = tuple(each.variable for each in method.options)
        self.name = speller.name(method.name)
        self.returns = speller.type(method.call.type)
        self.arguments = [speller.name(each.name) for each in method.parameters]
        self.parameters = ["&self", *map(self.parameter, method.parameters)]
        self.options_type = method.options_name.pascal
        self.options = [
            OptionField(
                speller.name(each.variable.name),
                speller.type(each.variable.type),
                speller.owned(each.default),
                each.doc,
            )
            for each in method.options
        ]
        self.body = self.statements()

    @property
    def has_plain_defaults(self) -> bool:
        """Whether `Default` can be derived."""
        defaults = (each.default for each in self.method.options)
        return not any(
            each.items if isinstance(each, tree.MakeList) else each.value
            for each in defaults
        )

    def parameter(self, variable: tree.Variable) -> str:
        type_ = self.speller.type(variable.type, is_borrowed=True)
        is_operand = variable.type == "operand"
        name = self.speller.name(variable.name)
        return f"{name}: impl Into<{type_}>" if is_operand else f"{name}: {type_}"

    def statements(self) -> list[Code]:
        method, speller = self.method, self.speller
        lines: list[Code] = []
        for name, each in zip(self.arguments, method.parameters, strict=True):
            if each.type == "operand":
                lines.append(f"let {name}: Operand = {name}.into();")
        given = [
            f'("{speller.name(each.name)}", {self.tensors(each)})'
            for each in (*method.parameters, *speller.options)
            if element_of(each.type) in ("tensor", "operand")
        ]
        arguments = (
            "self" if each.type == "graph" else speller.expression(each)
            for each in method.call.arguments
        )
        recipe: Code = call(speller.path(method.call.function), *arguments)
        recipe = recipe if method.call.can_fail else call("Ok", recipe)
        checked = Brackets("&[", given, "]"), between("|| ", recipe)
        return [*lines, call("self.operation", f'"{self.name}"', *checked)]

    def tensors(self, variable: tree.Variable) -> Code:
        if variable.type == "tensor":
            return f"&[{self.speller.variable(variable)}]"
        if variable.type == "operand":
            return f"{self.speller.variable(variable)}.tensors()"
        return self.speller.values(variable)


def doc_lines(text: str) -> list[str]:
    """A recipe's own paragraphs, in which only `code` is markup."""
    lines = []
    for paragraph in text.split("\n\n"):
        parts = " ".join(paragraph.split()).split("`")
        parts[::2] = (each.translate(ESCAPES) for each in parts[::2])
        lines += ["///", *(f"/// {e}" for e in layout.wrap("`".join(parts), 92))]
    return lines[1:]


ESCAPES = str.maketrans({each: f"\\{each}" for each in "[]<>*"})
