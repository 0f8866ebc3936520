"""The checked layer of generated/python, and ways to watch what it hands to C."""

import ctypes
import importlib
from types import SimpleNamespace

import numpy as np

from tests.support import ROOT
from tests.support.python import import_package

PACKAGE = ROOT / "generated" / "python"
cudnn = import_package(PACKAGE, "cudnn_sys")
checked = importlib.import_module(f"{cudnn.__name__}.checked")
native = importlib.import_module(f"{checked.__name__}._library")._native
FLOAT, NCHW = cudnn.CUDNN_DATA_FLOAT, cudnn.CUDNN_TENSOR_NCHW


def tensor(*shape, data_type=FLOAT):
    made = checked.TensorDescriptor()
    checked.set_tensor_nd_descriptor_ex(made, NCHW, data_type, shape or (2, 3, 4, 5))
    return made


def backend_tensor(uid=1, shape=(1, 2, 3, 4), strides=(24, 12, 4, 1)):
    made = checked.BackendDescriptor(cudnn.CUDNN_BACKEND_TENSOR_DESCRIPTOR)
    made.set(cudnn.CUDNN_ATTR_TENSOR_DATA_TYPE, cudnn.CUDNN_DATA_HALF)
    made.set_i64(cudnn.CUDNN_ATTR_TENSOR_DIMENSIONS, np.array(shape))
    made.set_i64(cudnn.CUDNN_ATTR_TENSOR_STRIDES, strides)
    made.set_i64(cudnn.CUDNN_ATTR_TENSOR_UNIQUE_ID, uid)
    made.set_i64(cudnn.CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, 16)
    made.set_bool(cudnn.CUDNN_ATTR_TENSOR_IS_VIRTUAL, True)
    made.finalize()
    return made


def c_function(raw, name, body):
    """A C function with the signature of `name`, so that ctypes converts as ever."""
    return ctypes.CFUNCTYPE(*raw._library.signatures[name][1])(body)


def device_array(*shape, typestr="<f4", strides=None, address=1 << 40, read_only=False):
    interface = {"shape": shape, "typestr": typestr, "strides": strides, "version": 3}
    return DeviceArray(
        __cuda_array_interface__=interface | {"data": (address, read_only)}
    )


class DeviceArray(SimpleNamespace):
    """Unlike its base, it can be weakly referenced."""
