"""Saves plans for the described device. `build.py` runs this where there is no GPU."""

import sys
from pathlib import Path

from cudnn_sys import graph

folder = Path(sys.argv[1])
device = graph.Device.from_json((folder / "device.json").read_bytes())

g = graph.Graph()
q, k, v = (g.input(shape=(2, 4, 256, 64), dtype="bfloat16") for _ in range(3))
plan = g.build([g.attention(q, k, v, causal=True)], device=device)
(folder / "attention-plan.json").write_text(plan.to_json())

# This one has tensors of its own in the workspace.
layout = {"shape": (2, 8, 512, 64), "strides": (262144, 64, 512, 1)}
q, k, v, d_output, o = (g.input(**layout, dtype="bfloat16") for _ in range(5))
statistics = g.input(shape=(2, 8, 512, 1), dtype="float32")
d = g.attention_backward(d_output, q, k, v, o, statistics, causal=True)
plan = g.build([d.dq, d.dk, d.dv], device=device)
(folder / "attention-backward-plan.json").write_text(plan.to_json())
