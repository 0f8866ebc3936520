"""What the languages share in spelling recipes: names, brackets and blocks."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Set
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from cudnngen.graph import tree
from cudnngen.roles import Name
from cudnngen.targets.layout import Code, Style, between, call


class Binding(IntEnum):
    """How tightly an expression holds together. One that is too loose gets brackets."""

    CHOICE = 0
    OR = 1
    AND = 2
    COMPARISON = 3
    SUM = 4
    PRODUCT = 5
    PREFIX = 6
    ATOM = 7


class Infix(NamedTuple):
    symbol: str
    binding: Binding


class Calls(NamedTuple):
    """`function(a, b)`, with `after` behind it."""

    function: str
    after: str = ""


class Sends(NamedTuple):
    """`a.method(b)`, with `after` behind it."""

    method: str
    after: str = ""


class Form(NamedTuple):
    """Text such as `{0}[{1}]`. Only its first operand ever gets brackets."""

    text: str
    binding: Binding = Binding.ATOM


Spelling: TypeAlias = Infix | Calls | Sends | Form

# A language adds the other operators to these, and replaces what it must.
C_OPERATORS: Mapping[tree.Operator, Spelling] = {
    "+": Infix("+", Binding.SUM),
    "-": Infix("-", Binding.SUM),
    "*": Infix("*", Binding.PRODUCT),
    "/": Infix("/", Binding.PRODUCT),
    "negate": Form("-{0}", Binding.PREFIX),
    "==": Infix("==", Binding.COMPARISON),
    "!=": Infix("!=", Binding.COMPARISON),
    "<": Infix("<", Binding.COMPARISON),
    "<=": Infix("<=", Binding.COMPARISON),
    ">": Infix(">", Binding.COMPARISON),
    ">=": Infix(">=", Binding.COMPARISON),
    "and": Infix("&&", Binding.AND),
    "or": Infix("||", Binding.OR),
    "not": Form("!{0}", Binding.PREFIX),
}


class RecipeSpeller(ABC):
    """The bodies of recipes in one language. Its templates write the signatures."""

    style: Style
    reserved: Set[str]  # Keywords, and other names that a variable must not have.
    operators: Mapping[tree.Operator, Spelling]
    step = 4  # The indentation of a block.
    semicolon = ";"
    if_line, else_if_line = "if ({}) {{", "}} else if ({}) {{"
    else_line, end_line = "} else {", "}"

    def cased(self, name: Name) -> str:
        return name.snake

    def name(self, name: Name) -> str:
        """Of a variable, a field, a function or a method."""
        word = self.cased(name)
        return f"{word}_" if word in self.reserved else word

    @abstractmethod
    def type(self, type_: tree.Type) -> str: ...

    # Expressions.

    @abstractmethod
    def constant(self, constant: tree.Constant) -> str: ...

    @abstractmethod
    def choose(self, choice: tree.Choose) -> Code: ...

    @abstractmethod
    def call(self, called: tree.Call) -> Code: ...

    @abstractmethod
    def make_list(self, made: tree.MakeList) -> Code: ...

    @abstractmethod
    def make_record(self, made: tree.MakeRecord) -> Code: ...

    @abstractmethod
    def make_node(self, made: tree.MakeNode) -> Code: ...

    def variable(self, variable: tree.Variable) -> str:
        return self.name(variable.name)

    def field(self, field: tree.Field) -> Code:
        record = self.bound(field.record, Binding.ATOM)
        return between("", record, f".{self.name(field.name)}")

    def spelling(self, applied: tree.Apply) -> Spelling:
        """Override this where it depends on the types of the operands."""
        return self.operators[applied.operator]

    def expression(self, value: tree.Expression) -> Code:
        match value:
            case tree.Variable():
                return self.variable(value)
            case tree.Apply():
                return self.apply(value)
            case tree.Constant():
                return self.constant(value)
            case tree.Call():
                return self.call(value)
            case tree.Choose():
                return self.choose(value)
            case tree.Field():
                return self.field(value)
            case tree.MakeList():
                return self.make_list(value)
            case tree.MakeRecord():
                return self.make_record(value)
            case tree.MakeNode():
                return self.make_node(value)

    def apply(self, applied: tree.Apply) -> Code:
        first, *others = applied.operands
        match self.spelling(applied):
            case Infix(symbol, binding):
                chains = binding != Binding.COMPARISON
                left = self.bound(first, binding if chains else binding + 1)
                return between(f"{left} {symbol} ", self.bound(others[0], binding + 1))
            case Calls(function, after):
                arguments = map(self.expression, applied.operands)
                return between("", call(function, *arguments), after)
            case Sends(method, after):
                receiver = f"{self.bound(first, Binding.ATOM)}.{method}"
                return between("", call(receiver, *map(self.expression, others)), after)
            case Form("{0}"):
                return self.expression(first)
            case Form(text):
                subject = self.bound(first, Binding.ATOM)
                return text.format(subject, *map(self.expression, others))

    def binding(self, value: tree.Expression) -> int:
        match value:
            case tree.Choose():
                return Binding.CHOICE
            case tree.Constant(value=int() | float() as number) if number < 0:
                return Binding.PREFIX
            case tree.Apply():
                match self.spelling(value):
                    case Form("{0}"):
                        return self.binding(value.operands[0])
                    case Infix(binding=binding) | Form(binding=binding):
                        return binding
        return Binding.ATOM

    def bound(self, value: tree.Expression, least: int) -> Code:
        """The expression, in brackets if it binds less tightly than `least`."""
        code = self.expression(value)
        return code if self.binding(value) >= least else between("(", code, ")")

    # Statements. None has its semicolon yet.

    @abstractmethod
    def define(self, statement: tree.Define) -> Code: ...

    @abstractmethod
    def refuse(self, statement: tree.Refuse) -> Code: ...

    @abstractmethod
    def for_line(self, loop: tree.For) -> str: ...

    def assign(self, statement: tree.Assign) -> Code:
        name = self.name(statement.variable.name)
        return between(f"{name} = ", self.expression(statement.value))

    def leave(self, statement: tree.Return) -> Code:
        return between("return ", self.expression(statement.value))

    def body(self, function: tree.Function, indent: int) -> str:
        """Every line has its margin. `self.function` is set meanwhile."""
        self.function = function
        return "\n".join(self.block(function.body, indent))

    def block(self, block: tree.Block, indent: int) -> Iterator[str]:
        margin, inner = " " * indent, indent + self.step
        for statement in block:
            if isinstance(statement, tree.If):
                yield from self.branches(statement, self.if_line, indent)
            elif isinstance(statement, tree.For):
                yield margin + self.for_line(statement)
                yield from self.block(statement.body, inner)
            else:
                code = between("", self.simple(statement), self.semicolon)
                yield margin + self.style.lay_out(code, indent)
                continue
            if self.end_line:
                yield margin + self.end_line

    def branches(self, branch: tree.If, opening: str, indent: int) -> Iterator[str]:
        margin, inner = " " * indent, indent + self.step
        yield margin + opening.format(self.expression(branch.condition))
        yield from self.block(branch.then, inner)
        match branch.otherwise:
            case [tree.If() as following]:
                yield from self.branches(following, self.else_if_line, indent)
            case [_, *_]:
                yield margin + self.else_line
                yield from self.block(branch.otherwise, inner)

    def simple(
        self, statement: tree.Define | tree.Assign | tree.Refuse | tree.Return | tree.Do
    ) -> Code:
        match statement:
            case tree.Define():
                return self.define(statement)
            case tree.Assign():
                return self.assign(statement)
            case tree.Refuse():
                return self.refuse(statement)
            case tree.Return():
                return self.leave(statement)
            case tree.Do():
                return self.expression(statement.value)
