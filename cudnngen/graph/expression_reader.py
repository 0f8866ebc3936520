"""From the expressions of a recipe to typed ones."""

import ast
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from cudnngen.graph import tree
from cudnngen.graph.recipe_files import Mistake
from cudnngen.graph.recipe_types import (
    EMPTY,
    FALSE,
    INTS,
    LISTS,
    NONE,
    SIGNATURES,
    TRUE,
    common_type,
    converted,
    negated,
    written,
)
from cudnngen.graph.tree import Apply, Constant, Expression, Type, Variable
from cudnngen.graph.vocabulary import Vocabulary, name_of

# What a variable is known to hold, such as the tensor in an optional.
Facts: TypeAlias = Mapping[str, Expression]
NO_FACTS: Facts = {}


class Condition(NamedTuple):
    value: Expression
    if_true: Facts = NO_FACTS
    if_false: Facts = NO_FACTS

    def negated(self) -> "Condition":
        return Condition(negated(self.value), self.if_false, self.if_true)


class ExpressionReader:
    def __init__(
        self, vocabulary: Vocabulary, call: Callable[[ast.Call], Expression]
    ) -> None:
        self.vocabulary, self.call = vocabulary, call
        self.variables: dict[str, Variable] = {}
        self.facts: Facts = {}

    @contextmanager
    def knowing(self, facts: Facts) -> Iterator[None]:
        before, self.facts = self.facts, {**self.facts, **facts}
        yield
        self.facts = before

    def read_as(self, source: ast.expr, wanted: Type) -> Expression:
        if isinstance(source, ast.IfExp):
            return self.choice(source, wanted)
        return self.convert(source, self.read(source), wanted)

    def convert(self, source: ast.expr, value: Expression, wanted: Type) -> Expression:
        if result := converted(value, wanted):
            return result
        found = f"{ast.unparse(source)} is {written(value.type)}"
        raise Mistake(source, f"expected {written(wanted)}, but {found}")

    def read(self, source: ast.expr) -> Expression:
        match source:
            case ast.Name(name):
                return self.named(source, name)
            case ast.Constant():
                return self.constant(source)
            case ast.Call():
                return self.call(source)
            case ast.Attribute(owner, name):
                return self.part(source, self.read(owner), name)
            case ast.Subscript(owner, ast.Slice(start, end, None)):
                whole = self.read_as(owner, INTS)
                first = self.read_as(start, "int") if start else Constant("int", 0)
                length = Apply("int", "length", (whole,))
                last = self.read_as(end, "int") if end else length
                return Apply(INTS, "slice", (whole, first, last))
            case ast.Subscript(owner, index):
                return self.operate(source, ast.Subscript, [owner, index])
            case ast.BinOp(left, operator, right):
                return self.operate(source, type(operator), [left, right])
            case ast.UnaryOp(ast.USub(), operand):
                match self.operate(source, ast.USub, [operand]):
                    case Apply(operands=[Constant(type_, int() | float() as number)]):
                        return Constant(type_, -number)
                    case other:
                        return other
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return self.condition(source).value
            case ast.IfExp():
                return self.choice(source, None)
            case ast.List(items):
                return self.listed(source, items)
        raise Mistake(source, f"a recipe cannot say {ast.unparse(source)}")

    def named(self, source: ast.expr, name: str) -> Expression:
        if found := self.facts.get(name) or self.variables.get(name):
            return found
        if name == "inf":
            return Constant("float", math.inf)
        if (name.isupper() and "_" in name) or name in self.vocabulary.enumerators:
            return self.vocabulary.member(name)
        raise Mistake(source, f"{name} is not defined; a variable ends with its block")

    def constant(self, source: ast.Constant) -> Constant:
        match source.value:
            case None:
                return Constant(NONE, None)
            case bool() as truth:
                return Constant("bool", truth)
            case int() as whole if whole < 2**63:
                return Constant("int", whole)
            case float() as number:
                return Constant("float", number)
            case str() as text:
                return Constant("text", plain(source, text))
        raise Mistake(source, f"a recipe cannot say {ast.unparse(source)}")

    def part(self, source: ast.expr, owner: Expression, name: str) -> Expression:
        match owner.type, name:
            case "tensor", "shape":
                return Apply(INTS, "shape", (owner,))
            case "tensor", "strides":
                return Apply(INTS, "strides", (owner,))
            case "tensor", "dtype":
                return Apply(self.vocabulary.data_type, "dtype", (owner,))
            case "tensor", "uid":
                return Apply("int", "uid", (owner,))
            case "tensor", "alignment":
                return Apply("int", "alignment", (owner,))
            case "tensor", "is_input":
                return Apply("bool", "is_input", (owner,))
            case tree.RecordType(fields=fields), _:
                for field in fields:
                    if field.name == name_of(name):
                        return tree.Field(field.type, owner, field.name)
        raise Mistake(source, f"{written(owner.type)} has no '{name}'")

    def listed(self, source: ast.expr, items: list[ast.expr]) -> Expression:
        values = tuple(map(self.read, items))
        if not values:
            return EMPTY
        of = values[0].type
        if of not in LISTS:
            raise Mistake(source, "a list holds ints, floats, tensors or nodes")
        alike = (self.convert(*each, of) for each in zip(items, values, strict=True))
        return tree.MakeList(LISTS[of], tuple(alike))

    def operate(
        self, source: ast.expr, key: type[ast.AST] | str, operands: Sequence[ast.expr]
    ) -> Expression:
        values = [self.read(each) for each in operands]
        for operator, takes, gives in SIGNATURES.get(key, ()):
            fitting = tuple(filter(None, map(converted, values, takes)))
            if len(fitting) == len(takes) == len(values):
                return Apply(gives, operator, fitting)
        types = " and ".join(written(each.type) for each in values)
        raise Mistake(source, f"{ast.unparse(source)} does not work on {types}")

    def choice(self, source: ast.IfExp, wanted: Type | None) -> Expression:
        def side(part: ast.expr, facts: Facts) -> Expression:
            with self.knowing(facts):
                return self.read_as(part, wanted) if wanted else self.read(part)

        test = self.condition(source.test)
        if isinstance(test.value, Constant):
            return side(source.body if test.value.value else source.orelse, {})
        sides = side(source.body, test.if_true), side(source.orelse, test.if_false)
        a, b = self.alike(source, *sides)
        return tree.Choose(a.type, test.value, a, b)

    def alike(
        self, source: ast.expr, a: Expression, b: Expression
    ) -> tuple[Expression, Expression]:
        if type_ := common_type(a, b):
            return self.convert(source, a, type_), self.convert(source, b, type_)
        types = f"{written(a.type)} and {written(b.type)}"
        raise Mistake(source, f"{ast.unparse(source)} mixes {types}")

    def condition(self, source: ast.expr) -> Condition:
        match source:
            case ast.UnaryOp(ast.Not(), operand):
                return self.condition(operand).negated()
            case ast.BoolOp(operator, operands):
                return self.combined(isinstance(operator, ast.And), operands)
            case ast.Compare(left, [operator], [right]):
                return self.compared(source, left, operator, right)
            case ast.Compare(left, operators, rights):
                links = zip([left, *rights], operators, rights, strict=False)
                pairs = [ast.Compare(a, [test], [b]) for a, test, b in links]
                placed = [ast.copy_location(each, source) for each in pairs]
                return self.combined(True, placed)
            case ast.Call(ast.Name("isinstance"), [ast.Name(name), ast.Name("Tensor")]):
                either = self.read_as(source.args[0], "operand")
                return Condition(
                    Apply("bool", "is_tensor", (either,)),
                    {name: Apply("tensor", "as_tensor", (either,))},
                    {name: Apply("float", "as_number", (either,))},
                )
        return Condition(self.read_as(source, "bool"))

    def combined(self, every: bool, operands: Sequence[ast.expr]) -> Condition:
        """`and` if `every`, else `or`. What a constant makes dead is not read."""
        neutral = TRUE if every else FALSE
        total: Expression = neutral
        facts: Facts = {}
        for each in operands:
            with self.knowing(facts):
                test = self.condition(each)
            if test.value == neutral:
                continue
            if isinstance(test.value, Constant):
                return Condition(test.value)
            joined = Apply("bool", "and" if every else "or", (total, test.value))
            total = test.value if total is neutral else joined
            facts = {**facts, **(test.if_true if every else test.if_false)}
        return Condition(total, facts, {}) if every else Condition(total, {}, facts)

    def compared(
        self, source: ast.expr, left: ast.expr, operator: ast.cmpop, right: ast.expr
    ) -> Condition:
        match operator, right:
            case ast.Is() | ast.IsNot(), ast.Constant(None):
                test = self.is_none(left)
            case ast.Eq() | ast.NotEq(), _:
                test = Condition(self.equal(source, left, right))
            case ast.In() | ast.NotIn(), ast.Tuple([first, *others]):
                found = self.equal(source, left, first)
                for each in others:
                    found = Apply("bool", "or", (found, self.equal(source, left, each)))
                test = Condition(found)
            case ast.In() | ast.NotIn(), _:
                operands = self.read_as(right, INTS), self.read_as(left, "int")
                test = Condition(Apply("bool", "contains", operands))
            case _:
                return Condition(self.operate(source, type(operator), [left, right]))
        denied = isinstance(operator, ast.IsNot | ast.NotEq | ast.NotIn)
        return test.negated() if denied else test

    def is_none(self, source: ast.expr) -> Condition:
        name = source.id if isinstance(source, ast.Name) else ""
        value = self.variables.get(name) or self.read(source)
        if not isinstance(value.type, tree.OptionalType):
            raise Mistake(source, f"{ast.unparse(source)} is never None")
        present = {name: Apply(value.type.of, "unwrap", (value,))} if name else {}
        return Condition(Apply("bool", "is_none", (value,)), {}, present)

    def equal(self, source: ast.expr, left: ast.expr, right: ast.expr) -> Expression:
        a, b = self.alike(source, self.read(left), self.read(right))
        if a.type in ("int", "float", "bool", INTS) or isinstance(
            a.type, tree.EnumType
        ):
            return Apply("bool", "==", (a, b))
        raise Mistake(source, f"cannot compare {written(a.type)}")


def plain(source: ast.expr, text: str) -> str:
    """Text that every language can quote as it is."""
    if not (text.isascii() and text.isprintable()) or set(text) & set('"\\{}'):
        raise Mistake(source, 'text is printable ASCII, without ", \\, { or }')
    return text
