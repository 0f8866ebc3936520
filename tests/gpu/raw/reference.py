"""The operations by their definitions, on flat NCHW lists. Nothing here uses cuDNN.

The programs use these sizes too. No two are alike, so that a swap cannot hide.
"""

import math
from itertools import product

N, C, H, W = 2, 3, 9, 11  # x
K, R, S = 4, 3, 2  # The filter is K x C x R x S.
PAD_H, PAD_W, STRIDE_H, STRIDE_W = 1, 0, 2, 1
P, Q = 5, 10  # y is N x K x P x Q.
WINDOW_H, WINDOW_W = 3, 2  # Pooling strides by its window.


def taps():
    """The indices in x, w and y of each product in the convolution."""
    for n, k, p, q, c, r, s in product(*map(range, (N, K, P, Q, C, R, S))):
        h, w = p * STRIDE_H + r - PAD_H, q * STRIDE_W + s - PAD_W
        if 0 <= h < H and 0 <= w < W:
            yield (
                ((n * C + c) * H + h) * W + w,
                ((k * C + c) * R + r) * S + s,
                ((n * K + k) * P + p) * Q + q,
            )


def convolution(x, w, dy):
    y, dx, dw = [0.0] * len(dy), [0.0] * len(x), [0.0] * len(w)
    for in_x, in_w, in_y in taps():
        y[in_y] += x[in_x] * w[in_w]
        dx[in_x] += dy[in_y] * w[in_w]
        dw[in_w] += dy[in_y] * x[in_x]
    return {"forward": y, "backward_data": dx, "backward_filter": dw}


def max_pooling(x):
    return [
        max(
            x[(plane * H + p * WINDOW_H + r) * W + q * WINDOW_W + s]
            for r, s in product(range(WINDOW_H), range(WINDOW_W))
        )
        for plane, p, q in product(*map(range, (N * C, H // WINDOW_H, W // WINDOW_W)))
    ]


def channel_softmax(x):
    def total(n, pixel):
        return sum(math.exp(x[(n * C + c) * H * W + pixel]) for c in range(C))

    return [math.exp(v) / total(i // (C * H * W), i % (H * W)) for i, v in enumerate(x)]


def everything(x, w, dy):
    return convolution(x, w, dy) | {
        "pooling": max_pooling(x),
        "activation": [math.tanh(value) for value in x],
        "softmax": channel_softmax(x),
    }
