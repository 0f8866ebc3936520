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
