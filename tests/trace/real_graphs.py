"""Builds graphs with the real library and no GPU, and has it refuse to run each.

A refused execution is traced with its plan, as one that runs would be. Each plan's
text is saved in the working folder, and another process may give that file's name.
"""

import itertools
import json
import sys
from ctypes import c_int64, create_string_buffer
from pathlib import Path

import cudnn_sys as raw
from cudnn_sys import checked, graph

DEVICE = graph.Device.from_json(Path(sys.argv[1]).read_text("utf-8"))
TEXT = raw.CUDNN_ATTR_EXECUTION_PLAN_JSON_REPRESENTATION, raw.CUDNN_TYPE_CHAR
FIRST_ID = 700  # So that a tensor's id is not also its position.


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


def pooling(g):
    x = g.input(shape=(2, 16, 8, 8), strides=(1024, 1, 128, 16), dtype="float16")
    return [g.max_pool(x, 3, stride=1, padding=1)]


def text_of(plan):
    text, count = create_string_buffer(2**22), c_int64()
    assert not raw.cudnnBackendGetAttribute(plan, *TEXT, len(text), count, text)
    return text.value


def read_back(text):
    plan = raw.cudnnBackendDescriptor_t()
    raw.cudnnBackendCreateDescriptor(raw.CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR, plan)
    assert not raw.cudnnBackendSetAttribute(plan, *TEXT, len(text), text)
    return plan


def execute(plan, text):
    """Each tensor's address is its id."""
    tensors = json.loads(text)["operationGraph"]["tensors"]
    names = [int(each["name"]) for each in tensors if not each["isVirtual"]]
    ids = (c_int64 * len(names))(*names)
    pack = raw.cudnnBackendDescriptor_t()
    raw.cudnnBackendCreateDescriptor(raw.CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR, pack)
    for attribute in (
        (raw.CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, raw.CUDNN_TYPE_INT64),
        (raw.CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, raw.CUDNN_TYPE_VOID_PTR),
    ):
        assert not raw.cudnnBackendSetAttribute(pack, *attribute, len(ids), ids)
    raw.cudnnBackendExecute(None, plan, pack)


for name in sys.argv[2:]:
    if name.endswith(".json"):
        execute(read_back(text := Path(name).read_bytes()), text)
        continue
    g = graph.Graph()
    g._uids = itertools.count(FIRST_ID)
    try:
        plan = g.build(globals()[name](g), device=DEVICE)
    except checked.NotSupportedError as error:
        print(json.dumps(str(error)))
        continue
    print(json.dumps(json.loads(plan.to_json())["engine"]))
    Path(f"{name}.json").write_bytes(text := text_of(plan._plan.raw))
    for each in (plan._plan.raw, read_back(text)):
        execute(each, text)
