"""From the body of a recipe to typed statements."""

import ast
from collections.abc import Iterator, Sequence

from cudnngen.graph import tree
from cudnngen.graph.call_reader import CallReader, Parameter
from cudnngen.graph.expression_reader import Condition, Facts, plain
from cudnngen.graph.recipe_files import Mistake
from cudnngen.graph.recipe_types import INTS, NONE, written
from cudnngen.graph.tree import Apply, Block, Constant, Expression, Statement, Variable
from cudnngen.graph.vocabulary import name_of
from cudnngen.roles import Name


class StatementReader:
    def __init__(self, calls: CallReader, returns: tree.Type, taken: set[Name]) -> None:
        """A variable gets none of the `taken` names, which are those of functions."""
        self.calls, self.expressions = calls, calls.expressions
        self.returns, self.taken = returns, taken
        self.changed: set[Variable] = set()
        self.fixed: set[str] = set()  # What the loops around this statement depend on.

    def function(
        self, parameters: Sequence[Parameter], body: list[ast.stmt]
    ) -> tuple[tuple[Variable, ...], Block]:
        """A parameter that changes is first copied to a variable."""
        changing = assigned_in(body)
        declared, copies = [], []
        for name, type_, _ in parameters:
            given = self.declare(f"given_{name}" if name in changing else name, type_)
            declared.append(given)
            if name in changing:
                copies.append(tree.Define(self.declare(name, type_), given, False))
        return tuple(declared), self.block(body, copies)

    def declare(self, name: str, type_: tree.Type) -> Variable:
        free, used = name_of(name), [
            e.name for e in self.expressions.variables.values()
        ]
        while free in self.taken or free in used:
            free = Name((*free.words, "value"))
        variable = Variable(type_, free)
        self.expressions.variables[name] = variable
        return variable

    def block(self, body: list[ast.stmt], first: Sequence[Statement] = ()) -> Block:
        outer = dict(self.expressions.variables)
        statements = [*first, *self.sequence(body)]
        self.forget(self.expressions.variables.keys() - outer.keys())
        self.expressions.variables = outer
        return tuple(map(self.marked, statements))

    def sequence(self, body: list[ast.stmt]) -> list[Statement]:
        """It stops at a return, after which the header may lack what is named."""
        statements: list[Statement] = []
        for each in body:
            statements += self.read(each)
            if ends(statements):
                break
        return statements

    def marked(self, statement: Statement) -> Statement:
        if isinstance(statement, tree.Define) and statement.variable in self.changed:
            self.changed.remove(statement.variable)
            return statement.replace(changes=True)
        return statement

    def read(self, source: ast.stmt) -> Sequence[Statement]:
        expressions = self.expressions
        match source:
            case ast.Assign([ast.Name(name)], value):
                return [self.assign(source, name, value)]
            case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as value):
                if name in expressions.variables:
                    raise Mistake(source, f"{name} is already defined")
                type_ = self.calls.vocabulary.annotated(annotation)
                first = expressions.read_as(value, type_)
                return [tree.Define(self.declare(name, type_), first, False)]
            case ast.Assign([ast.Subscript(ast.Name(name) as whole, index)], value):
                operands = (
                    expressions.read_as(whole, INTS),
                    expressions.read_as(index, "int"),
                    expressions.read_as(value, "int"),
                )
                return [self.change(source, name, Apply(INTS, "replace", operands))]
            case ast.AugAssign(target, operator, value):
                total = ast.copy_location(ast.BinOp(target, operator, value), source)
                return self.read(ast.copy_location(ast.Assign([target], total), source))
            case ast.Expr(ast.Call(ast.Name("require"), [test, message], [])):
                failure = expressions.condition(test).negated()
                refusal = ast.Call(ast.Name("refuse"), [message], [])
                return self.branch(failure, [ast.Expr(refusal)], [])
            case ast.Expr(ast.Call(ast.Name("refuse"), [message], [])):
                self.calls.can_fail = True
                return [tree.Refuse(tuple(self.message(message)))]
            case ast.Expr(value):
                return [tree.Do(expressions.read_as(value, "nothing"))]
            case ast.If(test, then, otherwise):
                return self.branch(expressions.condition(test), then, otherwise)
            case ast.For(ast.Name(name), over, body, []):
                return [self.loop(name, over, body)]
            case ast.Return(ast.expr() as value) if self.returns != "nothing":
                return [tree.Return(expressions.read_as(value, self.returns))]
        start = ast.unparse(source).splitlines()[0]
        raise Mistake(source, f"a recipe cannot say '{start}'")

    def assign(self, source: ast.stmt, name: str, value: ast.expr) -> Statement:
        if known := self.expressions.variables.get(name):
            new = self.expressions.read_as(value, known.type)
            return self.change(source, name, new)
        first = self.expressions.read(value)
        if first.type in (NONE, "nothing"):
            raise Mistake(source, f"cannot tell the type of {name}")
        return tree.Define(self.declare(name, first.type), first, False)

    def change(self, source: ast.stmt, name: str, value: Expression) -> Statement:
        if name in self.fixed:
            raise Mistake(source, f"the loop depends on {name}, so it cannot change")
        variable = self.expressions.variables[name]
        self.changed.add(variable)
        self.forget({name})
        if isinstance(value, Apply) and value.operator == "some":
            self.learn({name: Apply(value.operands[0].type, "unwrap", (variable,))})
        return tree.Assign(variable, value)

    def learn(self, facts: Facts) -> None:
        self.expressions.facts = {**self.expressions.facts, **facts}

    def forget(self, names: set[str]) -> None:
        facts = self.expressions.facts
        self.expressions.facts = {e: facts[e] for e in facts if e not in names}

    def branch(
        self, test: Condition, then: list[ast.stmt], otherwise: list[ast.stmt]
    ) -> Sequence[Statement]:
        if isinstance(test.value, Constant):
            return self.inlined(self.block(then if test.value.value else otherwise))
        before = self.expressions.facts
        blocks, outcomes = [], []
        for body, facts in (then, test.if_true), (otherwise, test.if_false):
            self.expressions.facts = {**before, **facts}
            blocks.append(self.block(body))
            if not ends(blocks[-1]):
                outcomes.append(self.expressions.facts)
        self.expressions.facts = shared(outcomes)
        yes, no = blocks
        if yes:
            return [tree.If(test.value, yes, no)]
        return [tree.If(test.negated().value, no, ())] if no else []

    def inlined(self, block: Block) -> Block:
        """Its variables now outlast it, so later ones must have other names."""
        defined = {e.variable.name for e in block if isinstance(e, tree.Define)}
        self.taken = self.taken | defined
        return block

    def loop(self, name: str, over: ast.expr, body: list[ast.stmt]) -> tree.For:
        expressions, fixed = self.expressions, self.fixed
        if name in expressions.variables:
            raise Mistake(over, f"{name} is already defined")
        self.forget(assigned_in(body))
        outer, first = dict(expressions.variables), []
        match over:
            case ast.Call(ast.Name("range"), [_] | [_, _] as bounds, []):
                numbers = [expressions.read_as(each, "int") for each in bounds]
                start, end = [Constant("int", 0), *numbers][-2:]
                counter = self.declare(name, "int")
            case _:
                items = expressions.read(over)
                if not isinstance(items.type, tree.ListType):
                    raise Mistake(over, f"cannot loop over {written(items.type)}")
                start, end = Constant("int", 0), Apply("int", "length", (items,))
                counter = self.declare(f"{name}_index", "int")
                item = Apply(items.type.of, "item", (items, counter))
                first.append(tree.Define(self.declare(name, item.type), item, False))
        used = {each.id for each in ast.walk(over) if isinstance(each, ast.Name)}
        self.fixed = fixed | used | {name}
        with expressions.knowing({}):
            block = self.block(body, first)
        expressions.variables, self.fixed = outer, fixed
        return tree.For(counter, start, end, block)

    def message(self, source: ast.expr) -> Iterator[str | Expression]:
        for part in source.values if isinstance(source, ast.JoinedStr) else [source]:
            match part:
                case ast.Constant(str() as text):
                    yield plain(source, text)
                case ast.FormattedValue(shown, -1, None):
                    value = self.expressions.read(shown)
                    is_enum = isinstance(value.type, tree.EnumType)
                    if not (is_enum or value.type in ("int", "text", INTS)):
                        raise Mistake(source, f"cannot print {written(value.type)}")
                    yield value
                case _:
                    raise Mistake(source, "a message is a string or a plain f-string")


def shared(outcomes: Sequence[Facts]) -> Facts:
    """What is known after each of the branches that go on."""
    first = outcomes[0] if outcomes else {}
    return {k: v for k, v in first.items() if all(e.get(k) == v for e in outcomes)}


def ends(block: Sequence[Statement]) -> bool:
    """Whether nothing after it can be reached."""
    match block[-1:]:
        case [tree.If(_, then, otherwise)]:
            return ends(then) and ends(otherwise)
        case [tree.Return() | tree.Refuse()]:
            return True
    return False


def assigned_in(body: Sequence[ast.stmt]) -> set[str]:
    names: set[str] = set()
    for each in body:
        match each:
            case ast.Assign([target]) | ast.AugAssign(target):
                whole = target.value if isinstance(target, ast.Subscript) else target
                names |= {whole.id} if isinstance(whole, ast.Name) else set()
            case ast.If() | ast.For():
                names |= assigned_in([*each.body, *each.orelse])
    return names
