"""Device memory and scaling factors, with a stand-in for what needs a GPU."""

import array
import ctypes
import struct
import weakref

import numpy as np
import pytest

from tests.support.checked import (
    checked,
    cudnn,
    device_array,
    tensor,
)


@pytest.mark.parametrize(
    ("source", "result", "format_"),
    [("HALF", "HALF", "f"), ("DOUBLE", "FLOAT", "d"), ("FLOAT", "DOUBLE", "f")],
)
def test_factors_are_as_wide_as_the_input_needs(
    stand_in, handle, source, result, format_
):
    seen = []

    def transform(_, alpha, x_desc, x, beta, y_desc, y):
        size = struct.calcsize(format_)
        seen.extend([ctypes.string_at(alpha, size), ctypes.string_at(beta, size), x, y])
        return 0

    stand_in("cudnnTransformTensor", transform)
    x, y = (
        tensor(data_type=getattr(cudnn, f"CUDNN_DATA_{t}")) for t in (source, result)
    )
    storage = device_array(960, typestr="|u1")
    checked.transform_tensor(handle, 0.3, x, 2**63 + 8, 2, y, storage)
    assert seen == [
        struct.pack(format_, 0.3),
        struct.pack(format_, 2),
        2**63 + 8,
        1 << 40,
    ]


@pytest.mark.parametrize(
    ("y", "error", "message"),
    [
        (
            np.zeros(120, "f4"),
            TypeError,
            "y must be device memory .* not a host ndarray",
        ),
        (np.array(4096), TypeError, "not a host ndarray"),
        (array.array("f", [0] * 120), TypeError, "not a host array"),
        (bytes(480), TypeError, "not a host bytes"),
        ((ctypes.c_float * 120)(), TypeError, "not a host c_float_Array_120"),
        (None, TypeError, "not None"),
        (-1, OverflowError, "y is -1"),
        (device_array(119), ValueError, "y has 476 bytes, and the call uses 480"),
        (device_array(120, strides=(0,)), ValueError, "y has 4 bytes"),
        (device_array(120, strides=(-4,)), ValueError, "y has a negative stride"),
        (
            device_array(120, typestr="<f8"),
            TypeError,
            "holds f64, but its descriptor says f32",
        ),
        (device_array(120, read_only=True), ValueError, "y is read-only"),
    ],
)
def test_wrong_memory_is_refused_before_the_call(stand_in, handle, y, error, message):
    calls = []
    stand_in("cudnnScaleTensor", lambda *given: calls.append(given) or 0)
    with pytest.raises(error, match=message):
        checked.scale_tensor(handle, tensor(), y, 2)
    checked.scale_tensor(handle, tensor(), device_array(2, 20, strides=(400, 4)), 2)
    assert len(calls) == 1


def test_sized_memory_is_measured_and_kept(stand_in, handle):
    stand_in("cudnnSetDropoutDescriptor", lambda *given: 0)
    dropout, states = checked.DropoutDescriptor(), device_array(25)
    with pytest.raises(ValueError, match="states has 100 bytes, and the call uses 101"):
        checked.set_dropout_descriptor(dropout, handle, 0.5, states, 101, 0)
    checked.set_dropout_descriptor(dropout, handle, 0.5, states, 100, 0)
    states = weakref.ref(states)
    assert states() is not None
    dropout.close()
    assert states() is None
