"""Outputs, arrays and errors, against the real library."""

import ctypes
import pickle

import numpy as np
import pytest

from tests.support.checked import FLOAT, NCHW, checked, cudnn, device_array, tensor

C_INT = ctypes.c_int.__name__  # On Windows, that is c_long.


def test_outputs_are_returned():
    x = checked.create_tensor_descriptor()
    checked.set_tensor_4d_descriptor(x, NCHW, FLOAT, np.int64(2), c=3, h=4, w=5)
    assert checked.get_tensor_size_in_bytes(x) == 480
    assert checked.get_tensor_4d_descriptor(x) == (FLOAT, 2, 3, 4, 5, 60, 20, 5, 1)
    found = checked.get_tensor_nd_descriptor(x)
    assert found.data_type is FLOAT
    assert (found.dim_a, found.stride_a) == ((2, 3, 4, 5), (60, 20, 5, 1))
    assert checked.get_version() == 91900
    assert (
        checked.get_error_string(cudnn.CUDNN_STATUS_SUCCESS) == "CUDNN_STATUS_SUCCESS"
    )


def test_output_arrays_are_as_long_as_the_descriptor_says():
    w, conv = checked.FilterDescriptor(), checked.ConvolutionDescriptor()
    checked.set_filter_nd_descriptor(w, FLOAT, NCHW, np.array([7, 3, 2, 2, 2]))
    checked.set_convolution_nd_descriptor(conv, [0, 1, 2], [1] * 3, [1] * 3, 1, FLOAT)
    x = tensor(2, 3, 4, 5, 6)
    assert checked.get_filter_nd_descriptor(w).filter_dim_a == (7, 3, 2, 2, 2)
    assert checked.get_convolution_nd_descriptor(conv).pad_a == (0, 1, 2)
    assert checked.get_convolution_nd_forward_output_dim(conv, x, w) == (2, 7, 3, 6, 9)
    pool = checked.PoolingDescriptor()
    checked.set_pooling_nd_descriptor(pool, 0, 0, [2] * 3, [0] * 3, range(1, 4))
    assert checked.get_pooling_nd_descriptor(pool).stride_a == (1, 2, 3)
    assert checked.get_pooling_nd_forward_output_dim(pool, x) == (2, 3, 3, 2, 2)


def test_arrays_of_enums_and_of_unlike_lengths():
    data, axes = checked.SeqDataDescriptor(), list(
        cudnn.cudnnSeqDataAxis_t._known.values()
    )
    lengths = (5, 4, 3, 2, 1) * 3
    checked.set_seq_data_descriptor(data, FLOAT, (5, 15, 1, 4), axes, lengths, None)
    found = checked.get_seq_data_descriptor(data)
    assert (found.dim_a, found.seq_length_array) == ((5, 15, 1, 4), lengths)
    assert all(a is b for a, b in zip(found.axes, axes, strict=True))
    transform, pads = checked.TensorTransformDescriptor(), (1, 2, 3, 4)
    checked.set_tensor_transform_descriptor(transform, NCHW, pads, pads, (2, 3), 0)
    assert checked.get_tensor_transform_descriptor(transform, 4)[1:4] == (
        pads,
        pads,
        (2, 3),
    )


@pytest.mark.parametrize("dtype", ["half", "float", "double"])
def test_a_fill_value_is_stored_in_the_descriptors_type(dtype):
    data = checked.RnnDataDescriptor()
    data_type = getattr(cudnn, f"CUDNN_DATA_{dtype.upper()}")
    checked.set_rnn_data_descriptor(data, data_type, 0, 5, 4, [5, 4, 3], 0.3)
    found = checked.get_rnn_data_descriptor(data)
    assert found.seq_length_array == (5, 4, 3)
    assert found.padding_fill == float(np.dtype(dtype.replace("float", "f4")).type(0.3))


@pytest.mark.parametrize(
    ("value", "bits"),
    [(1.0, 0x3F80), (1 + 2**-8, 0x3F80), (1 + 3 * 2**-8, 0x3F82), (-0.3, 0xBE9A)],
)
def test_bfloat16_rounds_to_even(value, bits):
    assert checked._values.element(value, "bf16", "fill")[0] == bits


def test_a_failure_has_its_category_status_function_and_reason():
    with pytest.raises(checked.BadParamError) as caught:
        checked.set_tensor_4d_descriptor(tensor(), NCHW, FLOAT, -1, 3, 4, 5)
    error = caught.value
    assert isinstance(error, checked.CudnnError)
    assert error.status is cudnn.CUDNN_STATUS_BAD_PARAM
    assert error.function == "cudnnSetTensor4dDescriptor"
    assert "n <= 0" in error.message
    assert str(error) == f"{error.function} returned {error.status!r}: {error.message}"
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
    assert checked.get_last_error_string(100) == ""


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        (1001, "NotInitializedError"),
        (1002, "CudnnError"),
        (2999, "BadParamError"),
        (3007, "NotSupportedError"),
        (4004, "InternalError"),
        (5000, "ExecutionFailedError"),
        (6000, "CudnnError"),
    ],
)
def test_categories_hold_for_statuses_that_the_header_lacks(stand_in, status, kind):
    stand_in("cudnnOpsVersionCheck", lambda: status)
    with pytest.raises(checked.CudnnError) as caught:
        checked.ops_version_check()
    assert (type(caught.value).__name__, caught.value.status) == (kind, status)


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"n": 2**31}, OverflowError, f"n is 2147483648, which does not fit {C_INT}"),
        ({"w": 2**32 + 5}, OverflowError, "w is 4294967301"),
        ({"h": -(2**31) - 1}, OverflowError, "h is -2147483649"),
        ({"c": 3.0}, TypeError, "c must be an integer, not float"),
        (
            {"format": FLOAT},
            TypeError,
            "must be a cudnnTensorFormat_t, not CUDNN_DATA_FLOAT",
        ),
        ({"format": type(NCHW)(2**32)}, OverflowError, "format is 4294967296"),
        ({"tensor_desc": None}, TypeError, "must be a TensorDescriptor, not None"),
        (
            {"tensor_desc": cudnn.cudnnTensorDescriptor_t()},
            TypeError,
            "not cudnnTensorDescriptor_t",
        ),
    ],
)
def test_wrong_arguments_are_refused(changes, error, message):
    right = {"tensor_desc": tensor(), "format": NCHW, "data_type": FLOAT}
    arguments = right | dict.fromkeys("nchw", 1) | changes
    with pytest.raises(error, match=message):
        checked.set_tensor_4d_descriptor(**arguments)


@pytest.mark.parametrize(
    ("dims", "strides", "error", "message"),
    [
        ([2, 3, 4], [12, 4], ValueError, "stride_a must have 3 elements, not 2"),
        ([], [], ValueError, "the length of dim_a is 0, and must be at least 1"),
        ([2, 2**31], [1, 1], OverflowError, "an element of dim_a is 2147483648"),
        ([2, 0.5], [1, 1], TypeError, "an element of dim_a must be an integer"),
        ({2, 3}, [3, 1], TypeError, "dim_a must be a sequence, not set"),
        (device_array(2), [3, 1], TypeError, "dim_a is read on the host"),
    ],
)
def test_wrong_arrays_are_refused(dims, strides, error, message):
    with pytest.raises(error, match=message):
        checked.set_tensor_nd_descriptor(tensor(), FLOAT, dims, strides)


def test_counts_that_the_library_does_not_check():
    sampler = checked.SpatialTransformerDescriptor()
    with pytest.raises(ValueError, match="dim_a is 9, and must be at most 8"):
        checked.set_spatial_transformer_nd_descriptor(sampler, 0, FLOAT, [1] * 9)
    with pytest.raises(ValueError, match="requested_algo_count is -1"):
        checked.find_convolution_forward_algorithm(*[None] * 5, -1)


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        (([1, 2], [1], [6, 6]), "label_lengths must have 2 elements, not 1"),
        (([1, 2], [1, 2], [6, 6]), "labels must have 3 elements, not 2"),
        (([1, 2], [5, -3], [6, 6]), "an element of label_lengths is -3"),
        (([1, 2], [1, 1], [6]), "input_lengths must have 2 elements, not 1"),
    ],
)
def test_a_short_array_never_reaches_the_library(handle, lists, message):
    loss = checked.CtcLossDescriptor()
    with pytest.raises(ValueError, match=message):
        checked.get_ctc_loss_workspace_size(
            handle, tensor(6, 2, 5), None, *lists, 0, loss
        )
