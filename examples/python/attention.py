"""Causal flash attention on PyTorch's tensors."""

import torch
from cudnn_sys import graph

tq, tk, tv, to = torch.randn(4, 2, 8, 512, 64, dtype=torch.bfloat16, device="cuda")

g = graph.Graph()
q, k, v = g.input(tq), g.input(tk), g.input(tv)
o = g.attention(q, k, v, causal=True)
plan = g.build([o])
room = torch.empty(plan.workspace_size, dtype=torch.uint8, device="cuda")
plan.run({q: tq, k: tk, v: tv, o: to}, workspace=room)

on_cpu = (each.cpu().float() for each in (tq, tk, tv))
expected = torch.nn.functional.scaled_dot_product_attention(*on_cpu, is_causal=True)
torch.testing.assert_close(to.cpu().float(), expected, atol=0.02, rtol=0.01)
print("causal attention matches PyTorch on the CPU")
