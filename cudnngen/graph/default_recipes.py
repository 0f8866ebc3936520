"""A recipe for each kind of operation that has none, written from the schema.

It cannot know the shapes of the results, so its caller gives them.
"""

import ast
from collections.abc import Mapping
from pathlib import Path

from cudnngen.graph.recipe_files import Definition
from cudnngen.graph.recipe_types import LISTS, written
from cudnngen.graph.schema import Attribute, Kind
from cudnngen.graph.vocabulary import Vocabulary, name_of

# The profile's recipe that makes one result: (g, name, shape, strides, dtype).
MAKE_RESULT = "_given_result"
PATH = Path("other_operations")


def default_recipes(
    vocabulary: Vocabulary, offered: Mapping[str, str]
) -> dict[str, Definition]:
    """`offered` gives the name of each method's recipe."""
    if MAKE_RESULT not in vocabulary.definitions:
        return {}
    covered = {f"operation_{method}" for method in offered}
    covered |= kinds_made(vocabulary.definitions, set(offered.values()))
    kinds = (e for name, e in vocabulary.kinds.items() if name not in covered)
    text = "\n".join(Draft(e, vocabulary).text for e in kinds if e.is_operation)
    return {
        each.name: Definition(PATH, each)
        for each in ast.parse(text).body
        if isinstance(each, ast.FunctionDef | ast.ClassDef)
    }


def kinds_made(definitions: Mapping[str, Definition], recipes: set[str]) -> set[str]:
    """By these recipes and those that they call, other than under `has`.

    It goes by their text alone, so no kind loses its method in a newer header.
    """
    kinds, seen = set(), set(recipes)
    pending: list[ast.AST] = [definitions[each].source for each in recipes]
    while pending:
        match node := pending.pop():
            case ast.Name() | ast.Constant():
                continue
            case ast.If(test) | ast.IfExp(test) if asks_the_header(test):
                continue
            case ast.Attribute(ast.Name("nodes"), kind):
                kinds.add(kind)
            case ast.Call(ast.Name(name)) if name in definitions and name not in seen:
                seen.add(name)
                pending.append(definitions[name].source)
        pending += ast.iter_child_nodes(node)
    return kinds


def asks_the_header(test: ast.expr) -> bool:
    return any(isinstance(e, ast.Name) and e.id == "has" for e in ast.walk(test))


class Draft:
    def __init__(self, kind: Kind, vocabulary: Vocabulary) -> None:
        self.kind, self.vocabulary = kind, vocabulary
        self.parameters = ["g: Graph"]
        self.options: list[str] = []
        self.notes: list[str] = []
        self.body: list[str] = []
        self.results: dict[str, str] = {}  # Names and types.

    @property
    def text(self) -> str:
        name = self.kind.name.snake.removeprefix("operation_")
        self.body.append(f"g.emit({self.node(self.kind)})")
        lines, returns, result = [], "Tensor", ", ".join(self.results)
        if list(self.results.values()) != ["Tensor"]:
            returns = f"{name_of(name).pascal}Result"
            result = f"{returns}({result})"
            lines = [f"class {returns}:", f'  "The results of `{name}`."']
            lines += [f"  {field}: {type_}" for field, type_ in self.results.items()]
        signature = self.parameters + ["*", *self.options] * bool(self.options)
        doc = (
            f"Add a `{self.kind.enumerator.name}`.\n\n"
            "You give the shape of each result, and the library checks it in `build`."
            "\n\n" + "\n".join(self.notes)
        )
        lines.append(f"def {name}({', '.join(signature)}) -> {returns}:")
        lines += [f"  {each}" for each in (repr(doc), *self.body, f"return {result}")]
        return "\n".join(lines)

    def node(self, kind: Kind) -> str:
        settable = [each for each in kind.attributes if each.settable]
        values = {each.name.snake: self.value(each) for each in settable}
        given = (f"{name}={value}" for name, value in values.items() if value)
        return f"nodes.{kind.name.snake}({', '.join(given)})"

    def value(self, attribute: Attribute) -> str | None:
        """None for what is left to the typed descriptors, such as a subgraph."""
        name = attribute.name.snake
        type_ = self.vocabulary.type_of_tag(attribute, attribute.tag)
        if type_ == "node" and attribute.required:
            return self.node(self.vocabulary.schema.kinds[attribute.holds[0]])
        if type_ in ("node", LISTS["node"], "nothing"):
            return None
        if attribute.flow == "writes":
            self.add_result(name, attribute.required)
        elif attribute.required:
            self.parameters.append(f"{name}: {written(type_)}")
        else:
            self.add_option(name, written(type_), f"`{attribute.enumerator.name}`.")
        return name

    def add_option(self, name: str, type_: str, note: str) -> None:
        self.options.append(f"{name}: {type_} | None = None")
        self.notes.append(f"{name}: {note}")

    def add_result(self, name: str, required: bool) -> None:
        shape, strides, dtype = f"{name}_shape", f"{name}_strides", f"{name}_dtype"
        data_type = written(self.vocabulary.data_type)
        if required:
            self.parameters.append(f"{shape}: list[int]")
        else:
            self.add_option(shape, "list[int]", f"Give it to get the result `{name}`.")
        self.add_option(strides, "list[int]", "By default, they are packed.")
        inputs = (e for e in self.kind.attributes if e.flow == "reads" and e.required)
        if model := next((e.name.snake for e in inputs if not e.many), None):
            self.add_option(dtype, data_type, f"By default, that of `{model}`.")
            dtype = f"{model}.dtype if {dtype} is None else {dtype}"
        else:
            self.parameters.append(f"{dtype}: {data_type}")
        made = f"{MAKE_RESULT}(g, '{name}', {shape}, {strides}, {dtype})"
        self.results[name] = "Tensor" if required else "Tensor | None"
        value = made if required else f"None if {shape} is None else {made}"
        self.body.append(f"{name} = {value}")
