"""Builds graphs with the real library and no GPU, and has it refuse to run each.

A refused execution is traced with its plan, as one that runs would be.
"""

import json
import sys
from ctypes import c_int64, create_string_buffer
from pathlib import Path

import cudnn_sys as raw
from cudnn_sys import checked, graph

DEVICE = graph.Device.from_json(Path(sys.argv[1]).read_text("utf-8"))


def tensors(g, count, head_size=64):
    return [
        g.input(shape=(2, 4, 128, head_size), dtype="float16") for _ in range(count)
    ]


def attention(g):
    return [g.attention(*tensors(g, 3), causal=True)]


def attention_backward(g):
    statistics = g.input(shape=(2, 4, 128, 1), dtype="float32")
    return list(g.attention_backward(*tensors(g, 5), statistics))


def odd_attention(g):
    return [g.attention(*tensors(g, 3, head_size=60), causal=True)]


def fused_matmul(g):
    a, b = (g.input(shape=(1, 64, 64), dtype="float16") for _ in "ab")
    return [g.relu(g.matmul(a, b))]


def read_back(plan):
    """A new plan, from the text of this one."""
    kind, tag = raw.CUDNN_ATTR_EXECUTION_PLAN_JSON_REPRESENTATION, raw.CUDNN_TYPE_CHAR
    text, count = create_string_buffer(2**22), c_int64()
    assert not raw.cudnnBackendGetAttribute(plan, kind, tag, len(text), count, text)
    copy = raw.cudnnBackendDescriptor_t()
    raw.cudnnBackendCreateDescriptor(raw.CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR, copy)
    assert not raw.cudnnBackendSetAttribute(copy, kind, tag, len(text.value), text)
    return copy


for name in sys.argv[2:]:
    g = graph.Graph()
    try:
        plan = g.build(globals()[name](g), device=DEVICE)
    except checked.NotSupportedError as error:
        print(json.dumps(str(error)))
        continue
    print(json.dumps(json.loads(plan.to_json())["engine"]))
    for each in (plan._plan.raw, read_back(plan._plan.raw)):
        raw.cudnnBackendExecute(None, each, None)
