"""Convolution, bias and ReLU as one plan, on PyTorch's tensors."""

import torch
from cudnn_sys import graph


def nhwc(n: int, c: int, h: int, w: int) -> torch.Tensor:
    """cuDNN fuses convolutions whose channels are last in memory."""
    return torch.randn(n, h, w, c, dtype=torch.half, device="cuda").permute(0, 3, 1, 2)


tx, tw, tbias = nhwc(4, 32, 14, 14), nhwc(64, 32, 3, 3), nhwc(1, 64, 1, 1)

g = graph.Graph()
x, w, bias = g.input(tx), g.input(tw), g.input(tbias)
y = g.relu(g.add(g.convolution(x, w, padding=[1, 1]), bias))
plan = g.build([y])

ty = torch.empty_strided(y.shape, y.strides, dtype=torch.half, device="cuda")
room = torch.empty(plan.workspace_size, dtype=torch.uint8, device="cuda")
plan.run({x: tx, w: tw, bias: tbias, y: ty}, workspace=room)

expected = torch.conv2d(tx.cpu().float(), tw.cpu().float(), padding=1) + tbias.cpu()
torch.testing.assert_close(ty.cpu().float(), expected.relu(), atol=0.05, rtol=0.002)
print("one fused graph matches PyTorch on the CPU")
