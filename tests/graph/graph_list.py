"""Reads graphs/*.toml, the graphs that every language must compile or refuse.

Each table is one graph:

    [causal-attention]
    inputs = { q = "bfloat16 2x8x512x64", k = "bfloat16 2x8x512x64", ... }
    steps = ["o = attention(q, k, v, causal=True)"]
    outputs = { o = "bfloat16 2x8x512x64 / 262144,32768,64,1" }

A tensor is a type and a shape, and then strides unless it is packed row by row. An
output states what must be worked out. A step calls a method of `Graph`: an argument is
a tensor's name, `name.field` for one of several results, a number, a list of integers,
True, False, or an enumerator's C name. Keywords are the method's options.

With `refused = "text"`, the last step must fail with that in its message. With
`unsupported = "text"`, the steps pass and `build` must fail so. `releases = ["9.29"]`
limits a graph to those releases. `kernel = "text"` is part of the name of the kernel
that the plan must hold, where cuDNN would fall back to a slower one without a word.
"""

import ast
import math
import tomllib
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).with_name("graphs")


@dataclass(frozen=True)
class Layout:
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]


@dataclass(frozen=True)
class TensorName:
    """`name`, or with a field, `name.field`."""

    name: str
    field: str | None = None


@dataclass(frozen=True)
class Enumerator:
    name: str


Argument = TensorName | Enumerator | bool | int | float | list[int]


@dataclass(frozen=True)
class Step:
    result: str
    method: str
    arguments: tuple[Argument, ...]
    options: dict[str, Argument]


@dataclass(frozen=True)
class ListedGraph:
    name: str
    inputs: dict[str, Layout]
    steps: tuple[Step, ...]
    outputs: dict[TensorName, Layout]
    refused: str | None = None
    unsupported: str | None = None
    releases: list[str] | None = None
    kernel: str | None = None

    def is_for(self, release):
        minor = ".".join(release.split(".")[:2])
        return self.releases is None or minor in self.releases


def listed_graphs(release=None):
    graphs = [
        read_graph(name, **table)
        for file in sorted(FOLDER.glob("*.toml"))
        for name, table in tomllib.loads(file.read_text("utf-8")).items()
    ]
    return [each for each in graphs if release is None or each.is_for(release)]


def read_graph(name, inputs, steps, outputs=None, **expectations):
    return ListedGraph(
        name,
        {key: read_layout(text) for key, text in inputs.items()},
        tuple(map(read_step, steps)),
        {
            TensorName(*key.split(".")): read_layout(text)
            for key, text in (outputs or {}).items()
        },
        **expectations,
    )


def read_layout(text):
    described, _, strided = text.partition(" / ")
    dtype, sizes = described.split()
    shape = tuple(map(int, sizes.split("x")))
    packed = (math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    strides = map(int, strided.split(",")) if strided else packed
    return Layout(dtype, shape, tuple(strides))


def read_step(text):
    (assignment,) = ast.parse(text).body
    call = assignment.value
    return Step(
        assignment.targets[0].id,
        call.func.id,
        tuple(map(read_argument, call.args)),
        {each.arg: read_argument(each.value) for each in call.keywords},
    )


def read_argument(node):
    match node:
        case ast.Name(name):
            return Enumerator(name) if name.isupper() else TensorName(name)
        case ast.Attribute(ast.Name(name), field):
            return TensorName(name, field)
    return ast.literal_eval(node)
