"""Time what a run costs the host, beside cudnn-frontend, in one process.

It needs a GPU, PyTorch, nvidia-cudnn-frontend and the generated `cudnn_sys`. Every run
of a round has PyTorch tensors at other addresses. The GPU is drained between rounds,
which are short enough that no launch waits for room in the queue.
"""

import statistics
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NamedTuple

torch, cudnn = import_module("torch"), import_module("cudnn")
graph = import_module("cudnn_sys.graph")

ROUNDS, RUNS = 101, 200
Arrays = list[list[Any]]  # For each run, the inputs and then the output.


class Case(NamedTuple):
    title: str
    inputs: Sequence[Any]
    ours: Callable[..., Any]
    theirs: Callable[..., Any]


def randn(*shape: int) -> Any:
    return torch.randn(shape, dtype=torch.bfloat16, device="cuda")


def cases() -> list[Case]:
    shapes = ((4, 14, 14, 32), (64, 3, 3, 32), (1, 1, 1, 64))
    return [
        Case(
            "Convolution, bias, ReLU",
            [randn(*shape).permute(0, 3, 1, 2) for shape in shapes],
            lambda g, x, w, b: g.relu(g.add(g.convolution(x, w, padding=[1, 1]), b)),
            lambda g, x, w, b: g.relu(
                g.bias(g.conv_fprop(x, w, [1, 1], [1, 1], [1, 1]), b)
            ),
        ),
        Case(
            "Matmul, bias, GELU",
            (randn(1, 128, 128), randn(1, 128, 128).mT, randn(1, 1, 128)),
            lambda g, a, b, bias: g.gelu(g.add(g.matmul(a, b), bias)),
            lambda g, a, b, bias: g.gelu(g.bias(g.matmul(a, b), bias)),
        ),
        Case(
            "Causal attention",
            [randn(1, 2, 128, 64) for _ in range(3)],
            lambda g, q, k, v: g.attention(q, k, v, causal=True),
            lambda g, q, k, v: g.sdpa(
                q, k, v, generate_stats=False, attn_scale=0.125, use_causal_mask=True
            )[0],
        ),
    ]


def room(size: int) -> Any:
    return torch.empty(max(size, 1), dtype=torch.uint8, device="cuda")


def like(shape: Sequence[int], strides: Sequence[int]) -> Any:
    return torch.empty_strided(shape, strides, dtype=torch.bfloat16, device="cuda")


def our_round(case: Case) -> tuple[Callable[[], None], Arrays]:
    g = graph.Graph()
    plan = g.build([case.ours(g, *map(g.input, case.inputs))])
    tensors, workspace = (*plan.inputs, *plan.outputs), room(plan.workspace_size)
    arrays = [
        [like(e.shape, e.strides).normal_() for e in tensors] for _ in range(RUNS)
    ]
    runs = [dict(zip(tensors, each, strict=True)) for each in arrays]

    def run_all() -> None:
        for each in runs:
            plan.run(each, workspace)

    return run_all, arrays


def their_round(case: Case, arrays: Arrays, handle: int) -> Callable[[], None]:
    g = cudnn.pygraph(
        io_data_type=cudnn.data_type.BFLOAT16,
        intermediate_data_type=cudnn.data_type.FLOAT,
        compute_data_type=cudnn.data_type.FLOAT,
        handle=handle,
    )
    *inputs, output = arrays[0]
    tensors = [g.tensor(each.shape, each.stride(), each.dtype) for each in inputs]
    tensors.append(case.theirs(g, *tensors))
    tensors[-1].set_output(True).set_dim(output.shape).set_stride(output.stride())
    g.build([cudnn.heur_mode.A, cudnn.heur_mode.FALLBACK])
    workspace = room(g.get_workspace_size())
    runs = [dict(zip(tensors, each, strict=True)) for each in arrays]

    def run_all() -> None:
        for each in runs:
            g.execute(each, workspace, handle=handle)

    return run_all


def microseconds(run_all: Callable[[], None]) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    run_all()
    return (time.perf_counter() - start) / RUNS * 1e6


def main() -> None:
    handle = cudnn.create_handle()
    versions = f"cuDNN {cudnn.backend_version()}, cudnn-frontend {cudnn.__version__}"
    print(f"{torch.cuda.get_device_name()}, {versions}")
    for case in cases():
        ours, arrays = our_round(case)
        theirs = their_round(case, arrays, handle)
        rounds = [(microseconds(ours), microseconds(theirs)) for _ in range(ROUNDS)]
        own, peer = map(statistics.median, zip(*rounds, strict=True))
        # Neighbouring rounds share the machine's drift, so their ratio is steadier.
        ratio = statistics.median(first / second for first, second in rounds)
        print(f"{case.title}: {own:.1f} µs against {peer:.1f} µs, {ratio:.2f}x")


if __name__ == "__main__":
    main()
