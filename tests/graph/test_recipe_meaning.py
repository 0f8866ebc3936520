"""A translated recipe gives what Python itself gives for the same text."""

import itertools
import operator
from types import SimpleNamespace

import pytest

from cudnngen.graph.recipe_files import read_definitions
from cudnngen.graph.recipes import Cookbook
from cudnngen.targets.python.graph.python_recipes import PythonRecipes
from tests.graph.test_recipe_reader import NEWEST, layer

BODIES = [
    "return [a - (b - c), (a - b) - c, a * (b + c), -(a + b), a - -1]",
    "return [a // 2, a % 3, (a + b) // 2 * c, a * (b // 2), -a // 2]",
    "return [1 if a < b <= c else 0, 1 if not a < b else 0, 1 if a != b else 0]",
    "return [1 if a > 0 and (b > 0 or c > 0) else 0]",
    "return [1 if not (a > 0 or b > 0) and c > 0 else 0]",
    "return [1 if (a > 0) == (b > 0) else 0, 1 if (not a in [b]) == (c > 0) else 0]",
    "return [(a if c > 0 else b) + 1, a if a > 0 else b if b > 0 else c]",
    "return [1 if a / 2 > b else 0, 1 if a in (b, c) else 0, min(a, max(b, c))]",
    "xs = [a, b, c]\n    return xs[a:] + xs[:b] + xs[a:b] + [xs[-1]] * c",
    "xs = [a] * 3\n    xs[-1] = b\n    xs[0] += c\n    return (xs + xs)[1:]",
    "for x in [b, c]:\n        a += x\n    return [a]",
    "for i in range(a, b):\n        c = c * 2 + i\n    return [c]",
    "x = a if a > 0 else None\n    if x is None:\n        x = b\n    return [x]",
]


def replaced(values, index, value):
    changed = list(values)
    changed[index] = value
    return tuple(changed)


@pytest.mark.parametrize("body", BODIES)
def test_translation_keeps_the_meaning(tmp_path, body):
    text = f"def _f(a: int, b: int, c: int) -> list[int]:\n    {body}\n"
    (path := tmp_path / "mine.py").write_text(text)
    function = Cookbook(*layer(NEWEST), read_definitions([path])).recipe("_f").function
    speller = PythonRecipes({})
    scope = {"_operator": operator, "_arguments": SimpleNamespace(replaced=replaced)}
    exec(f"{text}{speller.signature(function)}\n{speller.body(function, 4)}", scope)
    for arguments in itertools.product(range(-3, 4), repeat=3):
        assert scope["f"](*arguments) == tuple(scope["_f"](*arguments)), arguments
