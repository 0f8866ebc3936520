"""From a profile's recipes to the methods of one API's graph. See docs/recipes.md."""

import ast
import re
from collections.abc import Iterator, Mapping

from cudnngen.errors import InputError
from cudnngen.graph import tree
from cudnngen.graph.call_reader import CallReader, Circle, Parameter, Recipe
from cudnngen.graph.default_recipes import default_recipes
from cudnngen.graph.expression_reader import ExpressionReader
from cudnngen.graph.recipe_files import (
    Definition,
    Lacking,
    Mistake,
    one_line,
    paragraphs,
    read_definitions,
    without_doc,
)
from cudnngen.graph.recipe_types import written
from cudnngen.graph.schema import Schema
from cudnngen.graph.statement_reader import StatementReader, ends
from cudnngen.graph.vocabulary import Vocabulary, name_of
from cudnngen.plans import CheckedApi
from cudnngen.roles import Name

latest: tuple[CheckedApi, tree.Recipes] | None = None


def find_recipes(checked: CheckedApi, schema: Schema) -> tree.Recipes:
    """The targets of one run share the result."""
    global latest
    if latest is None or latest[0] is not checked:
        profile, paths = checked.profile, []
        if profile.graph and profile.graph.recipes:
            folder = profile.file(profile.graph.recipes)
            if not (paths := sorted(folder.glob("*.py"))):
                raise InputError(f"{folder}: there are no recipes (*.py) here")
        latest = checked, Cookbook(checked, schema, read_definitions(paths)).recipes()
    return latest[1]


class Cookbook:
    """Reads each recipe when it is first needed."""

    def __init__(
        self, checked: CheckedApi, schema: Schema, definitions: Mapping[str, Definition]
    ) -> None:
        self.definitions = dict(definitions)
        self.vocabulary = Vocabulary(checked, schema, self.definitions)
        self.read: dict[str, Recipe] = {}
        self.reading: set[str] = set()
        self.callees: dict[Name, set[Name]] = {}
        self.taken: set[Name] = set()  # By functions, which no variable may hide.
        self.left_out: list[str] = []
        # The recipe of each method, even of one that is left out.
        self.offered: dict[str, str] = {}

    def recipes(self) -> tree.Recipes:
        methods = list(self.methods_among(self.definitions))
        others = default_recipes(self.vocabulary, self.offered)
        self.definitions |= others
        methods += self.methods_among(others)
        needed = {each.call.function for each in methods}
        functions = []
        for function, _ in reversed(self.read.values()):
            if function.name in needed:
                needed |= self.callees[function.name]
                functions.append(function)
        records = tuple(self.vocabulary.records.values())
        return tree.Recipes(
            records, tuple(functions[::-1]), tuple(methods), tuple(self.left_out)
        )

    def methods_among(self, found: Mapping[str, Definition]) -> Iterator[tree.Method]:
        self.taken |= {self.function_name(name) for name in found}
        for definition in found.values():
            source = definition.source
            if not isinstance(source, ast.FunctionDef):
                continue
            try:
                for name, variant in variants(source):
                    if name in self.offered:
                        raise Mistake(source, f"there is already a method {name}")
                    self.offered[name] = source.name
                    try:
                        yield self.method(name, source, variant)
                    except Lacking as lack:
                        self.left_out.append(f"{name} needs {lack}")
            except Mistake as mistake:
                raise definition.error(mistake) from None

    def function_name(self, name: str) -> Name:
        """Without its underscore, since not every language can spell that."""
        clashes = name.startswith("_") and name[1:] in self.definitions
        return name_of(f"inner{name}" if clashes else name)

    def recipe(self, name: str) -> Recipe:
        if name in self.reading:
            raise Circle
        if name not in self.read:
            definition = self.definitions[name]
            self.reading.add(name)
            try:
                self.read[name] = self.function(definition)
            except Mistake as mistake:
                raise definition.error(mistake) from None
            finally:
                self.reading.remove(name)
        return self.read[name]

    def function(self, definition: Definition) -> Recipe:
        source = definition.source
        assert isinstance(source, ast.FunctionDef)
        if source.returns is None:
            raise Mistake(source, f"{source.name} must say what it returns")
        returns = self.vocabulary.annotated(source.returns)
        calls = CallReader(self.vocabulary, self.recipe)
        parameters = list(self.parameters(source, calls.expressions))
        statements = StatementReader(calls, returns, self.taken)
        variables, body = statements.function(parameters, without_doc(source.body))
        if returns != "nothing" and not ends(body):
            raise Mistake(source, f"{source.name} can end without a result")
        name, topic = self.function_name(source.name), definition.path.stem
        self.callees[name] = set(map(self.function_name, calls.called))
        function = tree.Function(name, variables, returns, body, calls.can_fail, topic)
        return Recipe(function, parameters)

    def parameters(
        self, source: ast.FunctionDef, expressions: ExpressionReader
    ) -> Iterator[Parameter]:
        given = source.args
        plain = not (given.posonlyargs or given.vararg or given.kwarg or given.defaults)
        if not (plain and all(given.kw_defaults)):
            raise Mistake(source, "the parameters after * have defaults, and no others")
        defaults = [*(None for _ in given.args), *given.kw_defaults]
        for each, default in zip(given.args + given.kwonlyargs, defaults, strict=True):
            if each.annotation is None:
                raise Mistake(each, f"{each.arg} needs a type")
            type_ = self.vocabulary.annotated(each.annotation)
            value = expressions.read_as(default, type_) if default else None
            if not isinstance(value, tree.Constant | tree.MakeList | None):
                raise Mistake(each, "a default is a constant, and None if it may be")
            yield Parameter(each.arg, type_, value)

    def method(
        self, name: str, source: ast.FunctionDef, variant: tuple[str, str] | None
    ) -> tree.Method:
        function, parameters = self.recipe(source.name)
        arguments: list[tree.Expression] = [
            tree.Variable(each.type, name_of(each.name)) for each in parameters
        ]
        if not parameters or parameters[0].type != "graph":
            raise Mistake(source, f"{name} is public, so it must take the graph first")
        returns = function.returns
        if returns != "tensor" and not isinstance(returns, tree.RecordType):
            raise Mistake(source, f"{name} is public, so it must return tensors")
        doc, notes = documentation(source, {each.name for each in parameters})
        if variant:
            member = self.vocabulary.member(variant[0])
            if [each.type for each in parameters[1:2]] != [member.type]:
                raise Mistake(source, f"{variant[0]} does not fit the second parameter")
            arguments[1], doc = member, doc.replace("{}", variant[1])
        required, options = [], []
        for each in parameters[2 if variant else 1 :]:
            if re.search(r"\b(str|Node|Graph)\b", written(each.type)):
                raise Mistake(source, f"a user cannot give {each.name} its type")
            variable = tree.Variable(each.type, name_of(each.name))
            note = notes.get(each.name, "")
            if each.default:
                options.append(tree.Option(variable, each.default, note))
            else:
                required.append(variable)
                doc += note and f"\n\n`{each.name}`: {note}"
        call = tree.Call(returns, function.name, tuple(arguments), function.can_fail)
        return tree.Method(name_of(name), doc, tuple(required), tuple(options), call)


def variants(source: ast.FunctionDef) -> Iterator[tuple[str, tuple[str, str] | None]]:
    """The methods that a recipe makes, each with any enumerator and its description."""
    if not source.name.startswith("_"):
        yield source.name, None
    for decorator in source.decorator_list:
        match decorator:
            case ast.Call(ast.Name("methods"), [], rows):
                for row in rows:
                    match row.arg, row.value:
                        case str(name), ast.Tuple([ast.Name(mode), ast.Constant(text)]):
                            yield name, (mode, str(text))
                        case _:
                            raise Mistake(row.value, 'expected name=(MODE, "text")')
            case _:
                raise Mistake(decorator, "the only decorator is @methods(...)")


def documentation(
    source: ast.FunctionDef, parameters: set[str]
) -> tuple[str, dict[str, str]]:
    """The prose, and what lines such as `scale: ...` say about parameters."""
    prose, notes = [], {}
    for paragraph in paragraphs(source):
        if paragraph.startswith(tuple(f"{each}: " for each in parameters)):
            for entry in re.split(r"\n(?=\w+: )", paragraph):
                name, _, text = entry.partition(": ")
                if name not in parameters:
                    raise Mistake(source, f"{name} is documented, but is no parameter")
                notes[name] = one_line(text)
        else:
            prose.append(one_line(paragraph))
    if not any(prose):
        raise Mistake(source, f"{source.name} makes a method, so it needs a docstring")
    return "\n\n".join(prose), notes
