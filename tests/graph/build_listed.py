"""Builds the listed graph that each line of input names, and prints what happened.

It is a process of its own, since the libraries are chosen before a process starts.
"""

import json
import sys
from pathlib import Path

import cudnn_sys
from cudnn_sys import checked, graph

from tests.graph.graph_list import Enumerator, TensorName, listed_graphs


def outcome(listed, device):
    g = graph.Graph()
    made = {name: g.input(**vars(each)) for name, each in listed.inputs.items()}

    def value(argument):
        match argument:
            case TensorName(name, field):
                return getattr(made[name], field) if field else made[name]
            case Enumerator(name):
                return getattr(cudnn_sys, name)
        return argument

    for step in listed.steps:
        options = {name: value(each) for name, each in step.options.items()}
        try:
            method = getattr(g, step.method)
            made[step.result] = method(*map(value, step.arguments), **options)
        except ValueError as error:
            return {"refused": str(error), "step": step.result}
    try:
        plan = g.build([value(name) for name in listed.outputs], device=device)
    except checked.CudnnError as error:
        return {"unsupported": str(error)}
    text = plan.to_json()
    loaded = graph.Plan.from_json(text, device=device)
    expected = [g.input(**vars(each)) for each in listed.outputs.values()]
    return {
        "outputs": layouts(plan.outputs[: len(expected)]),
        "expected": layouts(expected),
        "built": summary(plan),
        "loaded": summary(loaded),
        "json": text,
    }


def layouts(tensors):
    """The stride of an axis of length 1 means nothing, so it is left out."""
    return [
        [
            each.dtype.name,
            each.shape,
            [step for n, step in zip(each.shape, each.strides, strict=True) if n > 1],
        ]
        for each in tensors
    ]


def summary(plan):
    return [layouts(plan.inputs), layouts(plan.outputs), plan.workspace_size]


if __name__ == "__main__":
    described = graph.Device.from_json(Path(sys.argv[1]).read_text("utf-8"))
    graphs = {each.name: each for each in listed_graphs()}
    for line in sys.stdin:
        found = outcome(graphs[line.strip()], described)
        print(json.dumps(found | {"version": cudnn_sys.cudnnGetVersion()}), flush=True)
