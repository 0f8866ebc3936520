"""Takes steps from the command line, and prints a line for each. See ../conftest.py."""

import ctypes
import os
import sys
from pathlib import Path

import cudnn_sys as cudnn


def descriptors():
    tensor, size = cudnn.cudnnTensorDescriptor_t(), ctypes.c_size_t()
    cudnn.cudnnCreateTensorDescriptor(tensor)
    layout, kind = cudnn.CUDNN_TENSOR_NCHW, cudnn.CUDNN_DATA_FLOAT
    cudnn.cudnnSetTensor4dDescriptor(tensor, layout, kind, 2, 3, 4, 5)
    cudnn.cudnnGetTensorSizeInBytes(tensor, size)
    return size.value


def finalize():
    made = cudnn.cudnnBackendDescriptor_t()
    cudnn.cudnnBackendCreateDescriptor(cudnn.CUDNN_BACKEND_POINTWISE_DESCRIPTOR, made)
    return int(cudnn.cudnnBackendFinalize(made))


def checked_create(kind):
    from cudnn_sys import checked

    checked.BackendDescriptor(kind).close()
    return "made"


def build_graph(device):
    from cudnn_sys import graph

    g = graph.Graph()
    a = g.input(shape=(1, 64, 64), dtype="float16")
    b = g.input(shape=(1, 64, 64), dtype="float16")
    g.build([g.matmul(a, b)], device=graph.Device.from_json(Path(device).read_bytes()))
    return "made"


STEPS = {
    "load": cudnn.load,
    "version": cudnn.cudnnGetVersion,
    "lacking": cudnn.cudnnGetMaxDeviceVersion,
    "create": lambda: int(cudnn.cudnnCreate(cudnn.cudnnHandle_t())),
    "descriptors": descriptors,
    "finalize": finalize,
    "raw-heuristics": lambda: int(
        cudnn.cudnnBackendCreateDescriptor(
            cudnn.CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR, cudnn.cudnnBackendDescriptor_t()
        )
    ),
    "pointwise": lambda: checked_create(cudnn.CUDNN_BACKEND_POINTWISE_DESCRIPTOR),
    "heuristics": lambda: checked_create(cudnn.CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR),
    "graph": build_graph,
    "available": lambda name: str(cudnn.is_available(name)).lower(),
    "open": lambda file: ctypes.CDLL(file) and "done",
    "move": lambda source, target: os.rename(source, target) or "done",
    "maps": lambda: Path("/proc/self/maps").read_text(),
}

for step, *arguments in (each.split("=") for each in sys.argv[1:]):
    try:
        answer = str(STEPS[step](*arguments))
    except cudnn.LibraryError as error:
        answer = f"refused: {error}"
    print(answer.replace("\n", " | "))
