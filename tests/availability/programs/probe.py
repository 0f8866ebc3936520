"""Prints which of the given names are available, then what four newer uses give."""

import sys

import cudnn_sys as raw
from cudnn_sys.checked import BackendDescriptor


def attempt(use):
    try:
        use()
        print("ok")
    except raw.LibraryError as error:
        print(error)


raw.load()
print(*filter(raw.is_available, sys.argv[1:]))
reduction = BackendDescriptor(raw.CUDNN_BACKEND_REDUCTION_DESCRIPTOR)
tensor = BackendDescriptor(raw.CUDNN_BACKEND_TENSOR_DESCRIPTOR)
attempt(lambda: BackendDescriptor(raw.CUDNN_BACKEND_OPERATION_SDPA_FWD_DESCRIPTOR))
attempt(lambda: reduction.set_bool(raw.CUDNN_ATTR_REDUCTION_IS_DETERMINISTIC, True))
attempt(lambda: tensor.set(raw.CUDNN_ATTR_TENSOR_DATA_TYPE, raw.CUDNN_DATA_INT4))
attempt(lambda: BackendDescriptor(raw.CUDNN_BACKEND_OPERATION_ROPE_BWD_DESCRIPTOR))
