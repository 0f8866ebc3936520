"""An attention layer from five libraries, on one stream.

cuBLAS projects the input, a kernel from NVRTC narrows it to bfloat16, cuDNN attends,
and NCCL sums over the ranks, of which there is one here.
"""

import ctypes

import numpy as np
from cublas_sys import CUBLAS_OP_N as N
from cublas_sys import checked as cublas
from cudart_sys import checked as cudart
from cudart_sys import dim3
from cudart_sys.checked import DeviceBuffer
from cudnn_sys import graph
from nccl_sys import checked as nccl
from nccl_sys import ncclBfloat16, ncclSum
from nvrtc_sys import checked as nvrtc

SHAPE = BATCH, HEADS, LENGTH, SIZE = 2, 4, 128, 64
ROWS = BATCH * HEADS * LENGTH
COUNT = ROWS * SIZE
SOURCE = """
extern "C" __global__ void narrow(const float *from, unsigned short *to, int count) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < count) to[at] = __float_as_uint(from[at]) >> 16;
}"""


def compile_kernel() -> cudart.Kernel:
    gpu = cudart.get_device_properties(cudart.get_device())
    with nvrtc.Program(SOURCE, "narrow.cu", [], []) as program:
        nvrtc.compile_program(program, [f"-arch=sm_{gpu.major}{gpu.minor}"])
        library = cudart.Library(nvrtc.get_cubin(program))
    return cudart.library_get_kernel(library, "narrow")


def bfloats(buffer: DeviceBuffer) -> np.typing.NDArray[np.float32]:
    """A bfloat16 is the upper half of a float."""
    halves = np.empty(SHAPE, np.uint16)
    buffer.download(halves)
    return (halves.astype(np.uint32) << 16).view(np.float32)


narrow = compile_kernel()
g = graph.Graph()
q, k, v = (g.input(shape=SHAPE, dtype="bfloat16") for _ in range(3))
o = g.attention(q, k, v, causal=True)
plan = g.build([o])

# Eighths, whose products are exact.
host_x = np.random.randint(-8, 9, SHAPE).astype("f4") / 8
host_w = np.random.randint(-8, 9, (SIZE, SIZE)).astype("f4") / 8
x, w = DeviceBuffer.of(host_x), DeviceBuffer.of(host_w)
projected, workspace = DeviceBuffer(4 * COUNT), DeviceBuffer(plan.workspace_size)
narrowed, attended, summed = (DeviceBuffer(2 * COUNT) for _ in range(3))

with (
    cudart.Stream() as stream,
    cublas.Handle() as blas,
    nccl.Comm(1, nccl.get_unique_id(), 0) as ranks,
):
    cublas.set_stream(blas, stream)
    # cuBLAS is column-major, so x w is written as w x.
    cublas.sgemm(
        blas, N, N, SIZE, ROWS, SIZE, 1 / 8, w, SIZE, x, SIZE, 0, projected, SIZE
    )
    arguments = [projected, narrowed, ctypes.c_int(COUNT)]
    cudart.launch_kernel(
        narrow, dim3(ROWS, 1, 1), dim3(SIZE, 1, 1), arguments, 0, stream
    )
    arrays = {q: narrowed, k: narrowed, v: narrowed, o: attended}
    plan.run(arrays, workspace=workspace, stream=stream)
    nccl.all_reduce(attended, summed, COUNT, ncclBfloat16, ncclSum, ranks, stream)
    cudart.stream_synchronize(stream)

product = host_x @ host_w / 8
cut = (product.view("u4") & 0xFFFF0000).view("f4")
weights = np.tril(np.exp(cut @ cut.swapaxes(2, 3) / SIZE**0.5))
attention = weights / weights.sum(axis=3, keepdims=True) @ cut
for name, found, expected, limit in (
    ("GEMM", projected.download(np.empty(SHAPE, "f4")), product, 1e-6),
    ("kernel", bfloats(narrowed), cut, 1e-6),
    ("attention", bfloats(attended), attention, 0.01),
    ("all-reduce", bfloats(summed), attention, 0.01),
):
    np.testing.assert_allclose(found, expected, rtol=0, atol=limit, err_msg=name)
    print(f"{name}: all {found.size} values match the CPU's")
