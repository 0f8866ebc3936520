"""Time the kernels of our plans beside those of cudnn-frontend's, in one process.

It needs a GPU, PyTorch, nvidia-cudnn-frontend and the generated `cudnn_sys`. Both sides
take their first engine and use the same memory. Each is captured in a CUDA graph, so
that host time does not count, and they take turns, so that drift falls on both alike.
"""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

torch, cudnn = import_module("torch"), import_module("cudnn")
graph = import_module("cudnn_sys.graph")

ROUNDS, RUNS = 41, 10
EPSILON = 1e-5


@dataclass
class Case:
    """Each side gets its graph and its inputs, and returns its outputs."""

    title: str
    inputs: Sequence[Any]
    ours: Callable[..., Sequence[Any]]
    theirs: Callable[..., Sequence[Any]]
    by_value: float | None = None  # cudnn-frontend takes this as one more input.


def randn(*shape: int) -> Any:
    return torch.randn(shape, dtype=torch.bfloat16, device="cuda")


def attention(causal: bool) -> Iterator[Case]:
    q, k, v, d_output = (randn(4, 16, 4096, 128) for _ in range(4))
    title = "Causal attention" if causal else "Attention"
    options = {"attn_scale": 128**-0.5, "use_causal_mask": causal}
    yield Case(
        title,
        (q, k, v),
        lambda g, *qkv: [g.attention(*qkv, causal=causal)],
        lambda g, *qkv: g.sdpa(*qkv, generate_stats=False, **options)[:1],
    )

    flash = torch.ops.aten._scaled_dot_product_flash_attention
    output, sums, *_ = flash(q, k, v, is_causal=causal)
    yield Case(
        f"{title}, backward",
        (d_output, q, k, v, output, sums.unsqueeze(-1)),
        lambda g, *inputs: g.attention_backward(*inputs, causal=causal),
        lambda g, dy, q, k, v, o, stats: g.sdpa_backward(
            q, k, v, o, dy, stats, **options
        ),
    )


def cases() -> Iterator[Case]:
    yield from attention(causal=False)
    yield from attention(causal=True)
    yield Case(
        "Matmul, bias, GELU",
        (randn(1, 4096, 4096), randn(1, 4096, 4096).mT, randn(1, 1, 4096)),
        lambda g, a, b, bias: [g.gelu(g.add(g.matmul(a, b), bias))],
        lambda g, a, b, bias: [g.gelu(g.bias(g.matmul(a, b), bias))],
    )
    shapes = ((32, 56, 56, 128), (128, 3, 3, 128), (1, 1, 1, 128))
    yield Case(
        "Convolution, bias, ReLU",
        [randn(*shape).permute(0, 3, 1, 2) for shape in shapes],
        lambda g, x, w, b: [g.relu(g.add(g.convolution(x, w, padding=[1, 1]), b))],
        lambda g, x, w, b: [
            g.relu(g.bias(g.conv_fprop(x, w, [1, 1], [1, 1], [1, 1]), b))
        ],
    )
    inference = cudnn.norm_forward_phase.INFERENCE
    yield Case(
        "RMS norm",
        (randn(16384, 4096, 1, 1), randn(1, 4096, 1, 1)),
        lambda g, x, scale: [g.rms_norm(x, scale, epsilon=EPSILON)],
        lambda g, x, scale, epsilon: g.rmsnorm(inference, x, scale, None, epsilon)[:1],
        by_value=EPSILON,
    )


def room(size: int) -> Any:
    return torch.empty(max(size, 1), dtype=torch.uint8, device="cuda")


def our_run(case: Case) -> tuple[Callable[[], None], list[Any]]:
    g = graph.Graph()
    arrays = {g.input(each): each for each in case.inputs}
    plan = g.build(case.ours(g, *arrays))
    outputs = [
        torch.empty_strided(each.shape, each.strides, dtype=torch.bfloat16, device=0)
        for each in plan.outputs
    ]
    arrays.update(zip(plan.outputs, outputs, strict=True))
    workspace = room(plan.workspace_size)
    return lambda: plan.run(arrays, workspace=workspace), outputs


def their_run(case: Case, outputs: Sequence[Any], handle: int) -> Callable[[], None]:
    g = cudnn.pygraph(
        io_data_type=cudnn.data_type.BFLOAT16,
        intermediate_data_type=cudnn.data_type.FLOAT,
        compute_data_type=cudnn.data_type.FLOAT,
        handle=handle,
    )
    inputs = list(case.inputs)
    if case.by_value is not None:
        inputs.append(torch.full((1, 1, 1, 1), case.by_value))
    arrays = {
        g.tensor(x.shape, x.stride(), x.dtype, is_pass_by_value=not x.is_cuda): x
        for x in inputs
    }
    for tensor, array in zip(case.theirs(g, *arrays), outputs, strict=True):
        tensor.set_output(True).set_dim(array.shape).set_stride(array.stride())
        arrays[tensor] = array
    g.build([cudnn.heur_mode.A, cudnn.heur_mode.FALLBACK])
    workspace = room(g.get_workspace_size())
    return lambda: g.execute(arrays, workspace, handle=handle)


def captured(run: Callable[[], None]) -> Any:
    recording = torch.cuda.CUDAGraph()
    with torch.cuda.graph(recording, stream=torch.cuda.current_stream()):
        for _ in range(RUNS):
            run()
    return recording


def microseconds(recording: Any) -> float:
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    recording.replay()  # It keeps the GPU busy while the timed one is queued.
    start.record()
    recording.replay()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) * 1000 / RUNS


def compare(case: Case, handle: int) -> str:
    ours, outputs = our_run(case)
    theirs = their_run(case, outputs, handle)
    theirs()
    expected = [each.clone() for each in outputs]
    for each in outputs:
        each.fill_(torch.nan)
    ours()
    torch.testing.assert_close(outputs, expected, atol=0.02, rtol=0.02)

    recordings = captured(ours), captured(theirs)
    times: tuple[list[float], list[float]] = [], []
    for turn in range(ROUNDS):
        for side in (turn % 2, 1 - turn % 2):
            times[side].append(microseconds(recordings[side]))
    ratio = statistics.median(a / b for a, b in zip(*times, strict=True))
    our_time, their_time = map(statistics.median, times)
    return f"| {case.title} | {our_time:,.1f} | {their_time:,.1f} | {ratio:.3f} |"


def main() -> None:
    versions = f"cuDNN {cudnn.backend_version()}, cudnn-frontend {cudnn.__version__}"
    print(f"{torch.cuda.get_device_name()}, {versions}")
    print("| Graph | Ours (µs) | cudnn-frontend (µs) | Ratio |\n|---|---|---|---|")
    stream, handle = torch.cuda.Stream(), cudnn.create_handle()
    cudnn.set_stream(handle, stream.cuda_stream)
    with torch.cuda.stream(stream):
        for case in cases():
            print(compare(case, handle), flush=True)


if __name__ == "__main__":
    main()
