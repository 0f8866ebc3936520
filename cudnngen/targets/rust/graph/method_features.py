"""The Cargo feature of each of `Graph`'s methods.

A method needs the oldest release on which some way through its recipe could succeed.
What only other ways need, such as an option, is left to the check at run time.
"""

from collections.abc import Mapping
from math import inf

from cudnngen.graph import tree
from cudnngen.ir import Enumerator
from cudnngen.roles import Name
from cudnngen.targets.rust.features import minor_of


def method_features(
    recipes: tree.Recipes, features: Mapping[str, str]
) -> dict[Name, str]:
    """`features` has those of C's names. A method that needs none is left out."""
    if not features:
        return {}
    needs = Needs({name: minor_of(each) for name, each in features.items()})
    for function in recipes.functions:
        needs.of_functions[function.name] = needs.of_block(function.body, after=0)
    by_minor: dict[float, str] = {minor_of(each): each for each in features.values()}
    minors = {each.name: needs.of_method(each) for each in recipes.methods}
    return {name: by_minor[each] for name, each in minors.items() if each in by_minor}


class Needs:
    """Each answer is a minor release: 0 if any will do, and `inf` for a refusal."""

    def __init__(self, of_names: Mapping[str, int]) -> None:
        self.of_names = of_names
        self.of_functions: dict[Name, float] = {}

    def of_method(self, method: tree.Method) -> float:
        """Its constant argument is the mode that tells it from others of one recipe."""
        return max(self.of(method.call), *map(self.of_value, method.call.arguments))

    def of_block(self, block: tree.Block, after: float) -> float:
        """`after` is the need of what follows the block."""
        for statement in reversed(block):
            match statement:
                case tree.Refuse():
                    after = inf
                case tree.Return(value):
                    after = self.of(value)
                case tree.If(condition, then, otherwise):
                    ways = (self.of_block(each, after) for each in (then, otherwise))
                    after = max(self.of(condition), min(ways))
                case tree.For(body=body):  # It may also be skipped.
                    after = min(after, self.of_block(body, after))
                case _:
                    after = max(after, self.of(statement.value))
        return after

    def of(self, expression: tree.Expression) -> float:
        match expression:
            case tree.MakeNode(_, kind, settings):
                return max(
                    [self.of_value(kind.enumerator), *map(self.of_setting, settings)]
                )
            case tree.Call(_, function, arguments):
                return max([self.of_functions[function], *map(self.of, arguments)])
            case tree.Choose(_, condition, then, otherwise):
                return max(self.of(condition), min(self.of(then), self.of(otherwise)))
            case tree.Apply(_, "and" | "or", operands):
                return self.of(operands[0])
            case (
                tree.Apply(_, _, parts)
                | tree.MakeList(_, parts)
                | tree.MakeRecord(_, parts)
            ):
                return max(map(self.of, parts), default=0)
            case tree.Field(_, record):
                return self.of(record)
        return 0

    def of_setting(self, setting: tree.Setting) -> float:
        value = setting.value
        if isinstance(
            value.type, tree.OptionalType | tree.ListType
        ):  # It may be empty.
            return self.of(value)
        attribute = setting.attribute.enumerator
        return max(self.of(value), self.of_value(value), self.of_value(attribute))

    def of_value(self, given: tree.Expression | Enumerator) -> float:
        """Only for what the library is given. A comparison works on any release."""
        value = given.value if isinstance(given, tree.Constant) else given
        return self.of_names.get(value.name, 0) if isinstance(value, Enumerator) else 0
