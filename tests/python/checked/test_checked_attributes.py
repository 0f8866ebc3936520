"""The graph API's typed set and get."""

import ctypes
import struct
import weakref

import numpy as np
import pytest

from tests.support.checked import FLOAT, backend_tensor, checked, cudnn, device_array


def test_attributes_take_their_count_and_tag_from_the_value():
    x = backend_tensor(uid=2**40)
    assert x.get_i64_array(cudnn.CUDNN_ATTR_TENSOR_DIMENSIONS) == (1, 2, 3, 4)
    assert x.get_i64(cudnn.CUDNN_ATTR_TENSOR_UNIQUE_ID) == 2**40
    assert x.get_bool(cudnn.CUDNN_ATTR_TENSOR_IS_VIRTUAL) is True
    found = x.get(cudnn.CUDNN_ATTR_TENSOR_DATA_TYPE, cudnn.cudnnDataType_t)
    assert found is cudnn.CUDNN_DATA_HALF


@pytest.mark.parametrize(
    ("method", "value", "tag", "count", "packed"),
    [
        ("set", [cudnn.cudnnFraction_t(1, 2)] * 2, "FRACTION", 2, ("4q", 1, 2, 1, 2)),
        ("set", cudnn.CUDNN_HEUR_MODE_B, "HEUR_MODE", 1, ("i", 1)),
        (
            "set",
            checked.Handle.from_raw(cudnn.cudnnHandle_t(64)),
            "HANDLE",
            1,
            ("P", 64),
        ),
        ("set_f32", [0.3, 2], "FLOAT", 2, ("2f", 0.3, 2)),
        ("set_f64", 0.3, "DOUBLE", 1, ("d", 0.3)),
        ("set_i32", -5, "INT32", 1, ("i", -5)),
        ("set_bool", [False, True], "BOOLEAN", 2, ("2?", False, True)),
        ("set_string", "é", "CHAR", 3, ("3s", "é".encode())),
        ("set_pointer", [device_array(4), None], "VOID_PTR", 2, ("2P", 1 << 40, 0)),
    ],
)
def test_what_c_is_given(stand_in, method, value, tag, count, packed):
    seen, expected = [], struct.pack(*packed)

    def record(descriptor, name, tag, count, values):
        seen.extend([tag, count, ctypes.string_at(values, len(expected))])
        return 0

    stand_in("cudnnBackendSetAttribute", record)
    descriptor = checked.BackendDescriptor(cudnn.CUDNN_BACKEND_RESAMPLE_DESCRIPTOR)
    getattr(descriptor, method)(cudnn.CUDNN_ATTR_RESAMPLE_STRIDES, value)
    assert seen == [getattr(cudnn, f"CUDNN_TYPE_{tag}"), count, expected]


def test_wrong_attributes_are_refused():
    x = checked.BackendDescriptor(cudnn.CUDNN_BACKEND_TENSOR_DESCRIPTOR)
    uid = cudnn.CUDNN_ATTR_TENSOR_UNIQUE_ID
    with pytest.raises(TypeError, match=r"int does not tell .* set_i64"):
        x.set(uid, 1)
    with pytest.raises(ValueError, match="all of one type"):
        x.set(uid, [FLOAT, cudnn.CUDNN_POINTWISE_ADD])
    with pytest.raises(OverflowError):
        x.set_i64(uid, 2**63)
    with pytest.raises(checked.BadParamError) as caught:
        x.set_i32(uid, 1)
    assert caught.value.status is cudnn.CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE
    with pytest.raises(ValueError, match="has 4 values"):
        backend_tensor().get_i64(cudnn.CUDNN_ATTR_TENSOR_DIMENSIONS)
    x.close()
    with pytest.raises(ValueError, match="BackendDescriptor is closed"):
        x.set_i64(uid, 1)


def test_a_descriptor_keeps_what_is_set_on_it(destroyed):
    op = checked.BackendDescriptor(cudnn.CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR)
    with backend_tensor() as x:
        op.set(cudnn.CUDNN_ATTR_OPERATION_POINTWISE_XDESC, x)
    with pytest.raises(ValueError, match="POINTWISE_YDESC is closed"):
        op.set(cudnn.CUDNN_ATTR_OPERATION_POINTWISE_YDESC, x)
    assert destroyed == []
    op.close()
    assert destroyed == ["Backend"] * 2


def test_a_variant_pack_is_set_from_a_dictionary(stand_in):
    memory, seen = {7: 4096, 3: device_array(4)}, []

    def record(descriptor, name, tag, count, values):
        seen.append(struct.unpack(f"{count}q", ctypes.string_at(values, 8 * count)))
        return 0

    stand_in("cudnnBackendSetAttribute", record)
    pack = checked.BackendDescriptor(cudnn.CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
    pack.set_i64(cudnn.CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, memory.keys())
    pack.set_pointer(cudnn.CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, memory.values())
    assert seen == [(7, 3), (4096, 1 << 40)]


def test_a_variant_pack_keeps_its_arrays():
    pack = checked.BackendDescriptor(cudnn.CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
    pointers, x = cudnn.CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, device_array(4)
    with pytest.raises(TypeError, match="not a host ndarray"):
        pack.set_pointer(pointers, [x, np.zeros(4)])
    pack.set_i64(cudnn.CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, [1, 2])
    pack.set_pointer(pointers, [x, 4096])
    pack.set_pointer(cudnn.CUDNN_ATTR_VARIANT_PACK_WORKSPACE, 8192)
    pack.finalize()
    x = weakref.ref(x)
    assert pack.get_pointer(cudnn.CUDNN_ATTR_VARIANT_PACK_WORKSPACE) == 8192
    assert x() is not None
