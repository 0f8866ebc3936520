"""The checked layer of generated/python, and ways to watch what it hands to C."""

import ctypes
import importlib
from types import SimpleNamespace

from tests.support import ROOT
from tests.support.python import import_package

PACKAGE = ROOT / "generated" / "python"
cudnn = import_package(PACKAGE, "cudnn_sys")
checked = importlib.import_module(f"{cudnn.__name__}.checked")
FLOAT, NCHW = cudnn.CUDNN_DATA_FLOAT, cudnn.CUDNN_TENSOR_NCHW


def tensor(*shape, data_type=FLOAT):
    made = checked.TensorDescriptor()
    checked.set_tensor_nd_descriptor_ex(made, NCHW, data_type, shape or (2, 3, 4, 5))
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
