"""Running one method of `Graph` on PyTorch tensors, and judging what it wrote."""

import unittest

import torch
from cudnn_sys import graph

# Relative to the largest value expected.
TOLERANCE = {torch.float32: 2e-5, torch.float16: 3e-3, torch.bfloat16: 2e-2}
TYPES = {
    "CUDNN_DATA_FLOAT": torch.float32,
    "CUDNN_DATA_HALF": torch.float16,
    "CUDNN_DATA_BFLOAT16": torch.bfloat16,
    "CUDNN_DATA_INT8": torch.int8,
}
GUARD = 4096


def randn(*shape, dtype=torch.float32):
    return torch.randn(shape, dtype=dtype, device="cuda")


def exact(tensor):
    """A copy for the reference, which PyTorch computes in doubles, without cuDNN."""
    return tensor.detach().double().requires_grad_()


def poisoned(size):
    """As any floating type these bytes are NaN, so what is left unwritten shows."""
    return torch.full((size + GUARD,), 0xFF, dtype=torch.uint8, device="cuda")


def call(method, *arrays, fields=None, build=None, **options):
    """The result of `Graph.method`, or a list of the named fields of its result."""
    g, given = graph.Graph(), {}

    def declared(value):
        if not isinstance(value, torch.Tensor):
            return value
        tensor = g.input(value)
        given[tensor] = value
        return tensor

    options = {name: declared(each) for name, each in options.items()}
    result = getattr(g, method)(*map(declared, arrays), **options)
    outputs = [getattr(result, name) for name in fields.split()] if fields else [result]
    found = run(g.build(outputs, **build or {}), given)
    return found if fields else found[0]


def run(plan, given):
    buffers = [poisoned(each.nbytes) for each in plan.outputs]
    written = {
        each: buffer.view(TYPES[each.dtype.name]).as_strided(each.shape, each.strides)
        for each, buffer in zip(plan.outputs, buffers, strict=True)
    }
    workspace = poisoned(plan.workspace_size)
    plan.run({each: given[each] for each in plan.inputs} | written, workspace=workspace)
    torch.cuda.synchronize()
    for buffer in (*buffers, workspace):
        assert bool((buffer[-GUARD:] == 0xFF).all()), "cuDNN wrote past a buffer"
    return list(written.values())


class Comparison(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
        self.enterContext(torch.backends.cudnn.flags(enabled=False))

    def near(self, found, expected, dtype=None):
        expected = expected.detach()
        limit = TOLERANCE[dtype or found.dtype] * float(expected.abs().max())
        torch.testing.assert_close(found.double(), expected, atol=limit, rtol=0)
