"""Typed descriptors, against the real library."""

import ctypes
import gc
import importlib
import sys

import pytest

from tests.support import run
from tests.support.checked import (
    PACKAGE,
    backend_tensor,
    c_function,
    checked,
    cudnn,
    native,
)

d = importlib.import_module(f"{cudnn.__name__}.graph").descriptors
FLOAT, HALF = cudnn.CUDNN_DATA_FLOAT, cudnn.CUDNN_DATA_HALF


def tensor(uid=1, **changes):
    usual = {"data_type": HALF, "dimensions": [1, 8, 8], "strides": [64, 8, 1]}
    return d.Tensor(unique_id=uid, byte_alignment=16, **usual | changes)


def product(**changes):
    usual = {"a": tensor(1), "b": tensor(2), "c": tensor(3)}
    return d.OperationMatmul(matmul=d.Matmul(compute_type=FLOAT), **usual | changes)


def test_a_matmul_beside_a_convolution_is_refused():
    settings = d.Convolution(
        compute_type=FLOAT,
        mode=cudnn.CUDNN_CROSS_CORRELATION,
        spatial_dims=1,
        strides=[1],
        dilations=[1],
        pre_paddings=[0],
        post_paddings=[0],
    )
    w = tensor(5, dimensions=[8, 8, 1], strides=[8, 1, 1])
    convolution = d.OperationConvolutionForward(
        x=tensor(4), w=w, y=tensor(6), convolution=settings, alpha=1.0, beta=0.0
    )
    with pytest.raises(checked.NotSupportedError, match="both OperationMatmul and"):
        d.OperationGraph(operations=[convolution, product()])


def test_what_is_set_is_read_back_from_the_library():
    made = tensor(7, is_virtual=True)
    assert (made.unique_id, made.data_type, made.is_virtual) == (7, HALF, True)
    assert made.dimensions == (1, 8, 8)
    assert made.get_i64_array(cudnn.CUDNN_ATTR_TENSOR_STRIDES) == (64, 8, 1)
    with pytest.raises(AttributeError, match="unique_id cannot change"):
        made.unique_id = 8


def test_a_number_of_ctypes_chooses_the_type(monkeypatch):
    def spy(descriptor, name, tag, *others):
        if name == cudnn.CUDNN_ATTR_POINTWISE_RELU_UPPER_CLIP:
            tags.append(tag)
        return cudnn.cudnnBackendSetAttribute(descriptor, name, tag, *others)

    tags, setter = [], "cudnnBackendSetAttribute"
    monkeypatch.setattr(native, setter, c_function(cudnn, setter, spy))
    mode = cudnn.CUDNN_POINTWISE_RELU_FWD
    for clip in (6, ctypes.c_float(6)):
        d.Pointwise(mode=mode, compute_type=FLOAT, relu_upper_clip=clip)
    assert tags == [cudnn.CUDNN_TYPE_DOUBLE, cudnn.CUDNN_TYPE_FLOAT]


def test_typed_and_untyped_descriptors_mix():
    assert d.Tensor.of(backend_tensor(5)).unique_id == 5
    with pytest.raises(TypeError, match="descriptor is a Tensor, not a Matmul"):
        d.Matmul.of(backend_tensor())
    assert not product(a=backend_tensor(1, (1, 8, 8), (64, 8, 1))).closed


def test_a_graph_takes_operations_of_several_kinds_and_outlives_them():
    relu = d.Pointwise(mode=cudnn.CUDNN_POINTWISE_RELU_FWD, compute_type=FLOAT)
    between = tensor(3, is_virtual=True)
    last = d.OperationPointwise(pointwise=relu, x=between, y=tensor(4))
    graph = d.OperationGraph(operations=[product(c=between), last])
    del relu, between, last
    gc.collect()
    assert graph.engine_count > 0


def heuristics_for_no_device():
    graph = d.OperationGraph(operations=[product()])
    return d.EngineHeuristics(operation_graph=graph, mode=cudnn.CUDNN_HEUR_MODE_A)


def concatenation(axis):
    return d.OperationConcat(inputs=[tensor(1), tensor(2)], output=tensor(3), axis=axis)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: d.Matmul(), TypeError, "missing .* 'compute_type'"),
        (lambda: d.Matmul(FLOAT), TypeError, "positional"),
        (
            lambda: product(a=None),
            TypeError,
            "a of OperationMatmul takes Tensor, not N",
        ),
        (
            lambda: product(b=product()),
            TypeError,
            "b of .* Tensor, not OperationMatmul",
        ),
        (
            lambda: tensor(data_type=2),
            TypeError,
            "data_type .* cudnnDataType_t, not int",
        ),
        (lambda: tensor(data_type=type(HALF)(9999)), ValueError, "has no enumerator"),
        (lambda: tensor(dimensions=8), TypeError, "dimensions of Tensor must be a seq"),
        (lambda: tensor(strides=[8, 0.5]), TypeError, "strides .* int, not float"),
        (
            lambda: tensor(strides=[]),
            ValueError,
            "strides of Tensor needs at least one",
        ),
        (lambda: tensor(is_virtual=1), TypeError, "is_virtual .* takes bool, not int"),
        (lambda: tensor(1 << 63), OverflowError, "UNIQUE_ID"),
        (
            lambda: d.OperationGraph(operations=[tensor()]),
            TypeError,
            "Operation, not T",
        ),
        (lambda: d.ExecutionPlan(), TypeError, "needs engine_config or json"),
        (lambda: d.KnobInfo(), TypeError, "only the library makes a KnobInfo"),
        (lambda: concatenation(1 << 30), ValueError, "axis of OperationConcat is"),
        (
            heuristics_for_no_device,
            TypeError,
            "needs device, as operation_graph has no",
        ),
        (lambda: tensor(strides=[1]), checked.BadParamError, "cudnnBackendFinalize"),
    ],
)
def test_a_mistake_is_named(make, error, message):
    with pytest.raises(error, match=message):
        make()


def test_mypy_catches_the_mistakes(tmp_path):
    lines = {
        "import cudnn_sys as c; from cudnn_sys.graph import descriptors as d": None,
        "m = d.Matmul(compute_type=c.CUDNN_DATA_FLOAT)": None,
        "d.Matmul()": "[call-arg]",
        "d.Matmul(compute_type=c.CUDNN_POINTWISE_ADD)": "[arg-type]",
        "d.OperationGraph(operations=[m])": "[list-item]",
        "name: str = m.compute_type": "[assignment]",
        "m.compute_type = c.CUDNN_DATA_HALF": "[assignment]",
    }
    (tmp_path / "use.py").write_text("\n".join(lines))
    command = (sys.executable, "-m", "mypy", "--strict", "use.py")
    found = run(*command, cwd=tmp_path, env={"MYPYPATH": PACKAGE}, status=1).stdout
    errors = [each for each in found.splitlines() if ": error: " in each]
    assert [(each.split(": ")[0], each.split()[-1]) for each in errors] == [
        (f"use.py:{number}", code)
        for number, code in enumerate(lines.values(), 1)
        if code
    ]
