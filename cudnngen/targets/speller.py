"""What the languages share in spelling a plan."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

from cudnngen import ir
from cudnngen.plans import Plan, steps
from cudnngen.plans.results import ElementResult, Result
from cudnngen.roles import Argument, Name
from cudnngen.targets.layout import Brackets, Code, call

Encoded: TypeAlias = steps.EncodeElement | steps.AllocateElement | ElementResult


class Variable(NamedTuple):
    name: str
    type: str


class Speller(ABC):
    """One checked function in one language, ready for its template."""

    def __init__(self, plan: Plan, names: Mapping[Name, str]) -> None:
        self.plan, self.call, self.names = plan, plan.call, names
        # What to write for a variable, where that is not simply its name.
        self.expressions: dict[Name, Code] = {}
        self.body: list[str] = []
        self.parameters = [
            Variable(names[each.name], self.accepted(each)) for each in plan.call.inputs
        ]
        for step in plan.steps:
            if isinstance(step, steps.Input):
                self.convert(step)
            elif isinstance(step, steps.Room):
                self.allocate(step)
            elif isinstance(step, steps.Lookup):
                self.look_up(step)
            else:
                self.act(step)
        spelled = [(names[each.name], *self.returned(each)) for each in plan.results]
        self.results = [Variable(name, type_) for name, type_, _ in spelled]
        self.values = [value for _, _, value in spelled]

    @abstractmethod
    def accepted(self, argument: Argument) -> str:
        """The type of an input."""

    @abstractmethod
    def assign(self, name: str, value: Code) -> None:
        """Add a statement that defines a variable."""

    # These add a step to the body, or note an expression for its variable.

    @abstractmethod
    def look_up(self, step: steps.Lookup) -> None: ...

    @abstractmethod
    def convert(self, step: steps.Input) -> None: ...

    @abstractmethod
    def allocate(self, step: steps.Room) -> None: ...

    @abstractmethod
    def act(self, step: steps.Action) -> None: ...

    @abstractmethod
    def returned(self, result: Result) -> tuple[str, Code]:
        """The type and the value of a result."""

    def read(self, variable: Name | int) -> Code:
        if isinstance(variable, int):
            return str(variable)
        return self.expressions.get(variable) or self.names[variable]

    def define(self, variable: Name, value: Code) -> None:
        if variable in self.plan.pinned:
            self.assign(self.names[variable], value)
        else:
            self.expressions[variable] = value

    def parameter_of(self, variable: Name) -> ir.Parameter:
        return next(e.parameter for e in self.call.arguments if e.name == variable)

    def passed(self, step: steps.Invoke, null: Callable[[ir.Type], str]) -> list[Code]:
        """The arguments of the C function."""
        return [
            self.read(e) if isinstance(e, Name | int) else null(e)
            for e in step.arguments
        ]

    def checked(self, function: str, variable: Name, *details: Code) -> Brackets:
        """A check takes the argument, any details, and a name for its errors."""
        return call(function, self.names[variable], *details, self.label(variable))

    def kept(self, step: steps.Keep | steps.ReleaseOthers) -> tuple[str, str]:
        """The key under which a value is kept, and the value."""
        return f'"{step.key}"', self.names[step.value.name]

    def label(self, variable: Name, before: str = "") -> str:
        """A string literal that names an argument in an error."""
        return f'"{before}{self.names[variable].removeprefix("r#")}"'

    def count_label(self, step: steps.ToCount) -> str:
        return self.label(
            step.array or step.into, "the length of " if step.array else ""
        )
