"""The calls in a recipe: of recipes, records, kinds, the graph and a few builtins."""

import ast
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cudnngen.graph import tree
from cudnngen.graph.expression_reader import ExpressionReader
from cudnngen.graph.recipe_files import Lacking, Mistake
from cudnngen.graph.recipe_types import INTS, NONE, SIGNATURES, converted, written
from cudnngen.graph.schema import Attribute, Kind
from cudnngen.graph.tree import Constant, Expression, OptionalType, Type
from cudnngen.graph.vocabulary import Vocabulary


class Parameter(NamedTuple):
    name: str
    type: Type
    default: Constant | tree.MakeList | None = None


class Recipe(NamedTuple):
    function: tree.Function
    parameters: Sequence[Parameter]


class CallReader:
    def __init__(self, vocabulary: Vocabulary, recipe: Callable[[str], Recipe]) -> None:
        self.vocabulary, self.recipe = vocabulary, recipe
        self.expressions = ExpressionReader(vocabulary, self.read)
        self.can_fail = False
        self.called: set[str] = set()

    def read(self, source: ast.Call) -> Expression:
        vocabulary, expressions = self.vocabulary, self.expressions
        match source.func, source.args, source.keywords:
            case ast.Attribute(ast.Name("nodes"), kind), [], _:
                return self.node(source, kind)
            case ast.Attribute(graph, name), _, _:
                return self.primitive(source, expressions.read_as(graph, "graph"), name)
            case ast.Name(name), _, _ if vocabulary.is_record(name):
                record = vocabulary.record(name)
                fields = [Parameter(e.name.snake, e.type) for e in record.fields]
                return tree.MakeRecord(record, self.arguments(source, fields))
            case ast.Name(name), _, _ if name in vocabulary.definitions:
                return self.call(source, name)
            case ast.Name("has"), [ast.Name(c_name)], []:
                return Constant("bool", c_name in vocabulary.enumerators)
            case ast.Name("isinstance"), [ast.Name(), ast.Name("Tensor")], []:
                return expressions.condition(source).value
            case ast.Name("float"), [number], []:
                return expressions.read_as(number, "float")
            case ast.Name(name), operands, [] if name in SIGNATURES:
                return expressions.operate(source, name, operands)
        raise Mistake(source, f"a recipe cannot call {ast.unparse(source)}")

    def call(self, source: ast.Call, name: str) -> tree.Call:
        try:
            function, parameters = self.recipe(name)
        except Circle:
            raise Mistake(source, f"{name} would call itself") from None
        self.called.add(name)
        self.can_fail |= function.can_fail
        arguments = self.arguments(source, parameters)
        return tree.Call(function.returns, function.name, arguments, function.can_fail)

    def primitive(self, source: ast.Call, graph: Expression, name: str) -> Expression:
        data_type = self.vocabulary.data_type
        shape, strides = Parameter("shape", INTS), Parameter("strides", INTS)
        tensor, dtype = Parameter("tensor", "tensor"), Parameter("dtype", data_type)
        optional = OptionalType(data_type)
        virtual = Parameter("virtual_type", optional, Constant(optional, None))
        value, rank = Parameter("value", "float"), Parameter("rank", "int")
        kind = Parameter("kind", self.vocabulary.kind_type)
        primitives: dict[tree.Operator, tuple[list[Parameter], Type]] = {
            "result": ([shape, strides, dtype, virtual], "tensor"),
            "scratch": ([shape, strides, dtype], "tensor"),
            "tie": ([tensor, Parameter("other", "tensor")], "nothing"),
            "narrow": ([tensor], "nothing"),
            "view": ([tensor, shape, strides], "tensor"),
            "scalar": ([value, rank, dtype], "tensor"),
            "emit": ([Parameter("node", "node")], "nothing"),
            "comes_from": ([tensor, kind], "bool"),
            "loaded_version": ([], "int"),
        }
        for operator, (takes, gives) in primitives.items():
            if operator == name:
                self.can_fail = True
                operands = (graph, *self.arguments(source, takes))
                return tree.Apply(gives, operator, operands)
        raise Mistake(source, f"Graph has no '{name}', only {', '.join(primitives)}")

    def arguments(
        self, source: ast.Call, parameters: Sequence[Parameter]
    ) -> tuple[Expression, ...]:
        names = [each.name for each in parameters]

        def mistake(problem: str) -> Mistake:
            return Mistake(source, f"{ast.unparse(source.func)} {problem}")

        if len(source.args) > len(names):
            raise mistake(f"takes only {len(names)} arguments")
        given = dict(zip(names, source.args, strict=False))
        for each in source.keywords:
            if each.arg not in names or each.arg in given:
                raise mistake(f"has no place for '{each.arg}'")
            given[each.arg] = each.value
        values: list[Expression] = []
        for name, type_, default in parameters:
            if name in given:
                values.append(self.expressions.read_as(given[name], type_))
            elif default:
                values.append(default)
            else:
                raise mistake(f"needs '{name}'")
        return tuple(values)

    def node(self, source: ast.Call, name: str) -> tree.MakeNode:
        kind = self.vocabulary.kinds.get(name)
        if kind is None:
            if name in self.vocabulary.all_names:
                raise Lacking(name)
            raise Mistake(source, f"the schema has no kind '{name}'")
        settings = [self.setting(kind, each) for each in source.keywords]
        given = {each.arg for each in source.keywords}
        for each in kind.attributes:
            if each.required and each.settable and each.name.snake not in given:
                raise Mistake(source, f"{name} needs '{each.name.snake}'")
        return tree.MakeNode("node", kind, tuple(filter(None, settings)))

    def setting(self, kind: Kind, given: ast.keyword) -> tree.Setting | None:
        """None where the value is None in this header, so that it may lack the name."""
        value, owner = self.expressions.read(given.value), kind.name.snake
        settable = {e.name.snake: e for e in kind.attributes if e.settable}
        attribute = settable.get(given.arg or "")
        if attribute is None and given.arg not in self.vocabulary.all_names.get(
            owner, ()
        ):
            known = ", ".join(settable)
            raise Mistake(given.value, f"{owner} has no '{given.arg}', only {known}")
        if value.type == NONE and not (attribute and attribute.required):
            return None
        if attribute is None:
            raise Lacking(f"{owner}.{given.arg}")
        self.check_kind(given.value, attribute, value)
        tags = (attribute.tag, *attribute.other_tags)
        types = [self.vocabulary.type_of_tag(attribute, each) for each in tags]
        for tag, type_ in zip(tags, types, strict=True):
            if value.type == OptionalType(type_) and not attribute.required:
                return tree.Setting(attribute, tag, value)
            if fitting := type_ != "nothing" and converted(value, type_):
                return tree.Setting(attribute, tag, fitting)
        takes = " or ".join(dict.fromkeys(map(written, types)))
        found = written(value.type)
        raise Mistake(given.value, f"'{given.arg}' takes {takes}, and not {found}")

    def check_kind(
        self, source: ast.expr, holder: Attribute, value: Expression
    ) -> None:
        if isinstance(value, tree.MakeNode) and holder.holds:
            kind = value.kind
            if kind.enumerator.name not in holder.holds:
                name = holder.name.snake
                raise Mistake(source, f"'{name}' cannot hold {kind.name.snake}")


class Circle(Exception):
    """A recipe was asked for while it was being read."""
