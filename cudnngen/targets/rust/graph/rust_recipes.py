"""The statements of recipes, in Rust."""

from collections.abc import Iterator

from cudnngen.graph import tree
from cudnngen.targets.layout import Code, between, call
from cudnngen.targets.recipe_speller import Binding
from cudnngen.targets.rust.formatting import STYLE, WIDTH
from cudnngen.targets.rust.graph.rust_expressions import FALLIBLE, RustExpressions


class RustRecipes(RustExpressions):
    semicolon = ""  # The last statement has none.
    if_line, else_if_line = "if {} {{", "}} else if {} {{"

    def body(self, function: tree.Function, indent: int) -> str:
        self.parameters, self.options = function.parameters, ()
        self.changing = set()
        self.last = {id(each) for each in last_statements(function.body)}
        text = super().body(function, indent)
        if function.returns == "nothing" and function.can_fail:
            text += f"\n{' ' * indent}Ok(())"
        return text

    def block(self, block: tree.Block, indent: int) -> Iterator[str]:
        margin = " " * indent
        for at, statement in enumerate(block):
            self.indent = indent
            match statement:
                case tree.If(test, [*_, tree.Return() | tree.Refuse()] as then, []):
                    if (fork := self.fork(test)).is_swapped:
                        yield f"{margin}{fork.text} else {{"
                        yield from self.block(then, indent + self.step)
                        yield f"{margin}}};"
                        with self.unwrapping(fork.unwrapped):
                            yield from self.block(block[at + 1 :], indent)
                        return
            yield from super().block((statement,), indent)

    def branches(self, branch: tree.If, opening: str, indent: int) -> Iterator[str]:
        text, unwrapped, is_swapped = self.fork(branch.condition)
        first, second = (branch.then, branch.otherwise)[:: -1 if is_swapped else 1]
        if unwrapped is None or not first:
            yield from super().branches(branch, opening, indent)
            return
        yield " " * indent + opening.format(text)
        with self.unwrapping(unwrapped):
            yield from self.block(first, indent + self.step)
        if second:
            yield " " * indent + self.else_line
            yield from self.block(second, indent + self.step)

    def simple(
        self, statement: tree.Define | tree.Assign | tree.Refuse | tree.Return | tree.Do
    ) -> Code:
        is_value = isinstance(statement, tree.Return) and id(statement) in self.last
        return between("", super().simple(statement), "" if is_value else ";")

    def define(self, statement: tree.Define) -> Code:
        variable, value = statement.variable, statement.value
        if statement.changes:
            self.changing.add(variable)
        left = f"let {'mut ' * statement.changes}{self.name(variable.name)}"
        match value:
            case tree.Constant(value=None) | tree.MakeList(items=()):
                left += f": {self.type(variable.type)}"
        return self.stored(f"{left} = ", value)

    def assign(self, statement: tree.Assign) -> Code:
        name = self.name(statement.variable.name)
        match statement.value:
            case tree.Apply(operator="+" | "-" | "*" | "/" as sign, operands=[a, b]):
                if a == statement.variable:
                    return self.stored(f"{name} {sign}= ", b)
        return self.stored(f"{name} = ", statement.value)

    def stored(self, left: str, value: tree.Expression) -> Code:
        code = between(left, self.owned(value))
        if not isinstance(value, tree.Choose) or self.indent + len(str(code)) < WIDTH:
            return code
        margin, inner = "\n" + " " * self.indent, self.indent + self.step
        condition, *sides = self.sides(value)
        first, second = (" " * self.step + STYLE.lay_out(e, inner) for e in sides)
        return margin.join([f"{left}if {condition} {{", first, "} else {", second, "}"])

    def leave(self, statement: tree.Return) -> Code:
        value = statement.value
        is_own = isinstance(value, tree.Variable) and not self.is_slice(value)
        code = self.plain(value) if is_own else self.owned(value)
        if isinstance(value, tree.Call) and value.can_fail:
            code = self.outcome(value)
        elif isinstance(value, tree.Apply) and value.operator in FALLIBLE:
            graph, *others = map(self.expression, value.operands)
            code = call(f"{graph}.{value.operator}", *others)
        elif self.function.can_fail:
            code = call("Ok", code)
        return between("" if id(statement) in self.last else "return ", code)

    def refuse(self, statement: tree.Refuse) -> Code:
        text, arguments = "", []
        for part in statement.parts:
            if isinstance(part, str):
                text += part
                continue
            style = "" if part.type in ("int", "bool", "text") else ":?"
            if (name := self.bare_name(part)) is not None:
                text += f"{{{name}{style}}}"
            else:
                text += f"{{{style}}}"
                arguments.append(self.plain(part))
        return call("refuse!", f'"{text}"', *arguments)

    def bare_name(self, value: tree.Expression) -> str | None:
        match value:
            case tree.Apply(operator="unwrap", operands=[tree.Variable() as optional]):
                return self.name(optional.name) if optional in self.unwrapped else None
        return self.name(value.name) if isinstance(value, tree.Variable) else None

    def for_line(self, loop: tree.For) -> str:
        start, end = (self.bound(e, Binding.OR) for e in (loop.start, loop.end))
        return f"for {self.name(loop.counter.name)} in {start}..{end} {{"


def last_statements(block: tree.Block) -> Iterator[tree.Statement]:
    """Those whose value is that of the block."""
    for last in block[-1:]:
        if isinstance(last, tree.If):
            yield from last_statements(last.then)
            yield from last_statements(last.otherwise)
        else:
            yield last
