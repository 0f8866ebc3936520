"""What the languages share in spelling a plan."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from cudnngen.plans import Plan
from cudnngen.plans.results import Result
from cudnngen.plans.steps import Action, Amount, Input, Lookup, Room, Slot
from cudnngen.roles import Argument, Name
from cudnngen.targets.layout import Code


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
            if isinstance(step, Input):
                self.convert(step)
            elif isinstance(step, Room):
                self.allocate(step)
            elif isinstance(step, Lookup):
                self.look_up(step)
            else:
                self.act(step)
        spelled = [(names[each.name], *self.returned(each)) for each in plan.results]
        self.results = [Variable(name, type_) for name, type_, _ in spelled]
        self.values = [value for _, _, value in spelled]

    @abstractmethod
    def accepted(self, argument: Argument) -> str:
        """The type of an input."""

    # These add a step to the body, or note an expression for its variable.

    @abstractmethod
    def look_up(self, step: Lookup) -> None: ...

    @abstractmethod
    def convert(self, step: Input) -> None: ...

    @abstractmethod
    def allocate(self, step: Room) -> None: ...

    @abstractmethod
    def act(self, step: Action) -> None: ...

    @abstractmethod
    def returned(self, result: Result) -> tuple[str, Code]:
        """The type and the value of a result."""

    def read(self, variable: Amount) -> Code:
        if isinstance(variable, int):
            return str(variable)
        return self.expressions.get(variable) or self.names[variable]

    def slot_of(self, argument: Argument) -> Slot:
        return next(each for each in self.plan.slots if each.callback is argument.role)

    def label(self, variable: Name) -> str:
        """A string literal that names an argument in an error."""
        return f'"{self.names[variable].removeprefix("r#")}"'
