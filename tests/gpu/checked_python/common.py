"""What the checks share. References are computed by PyTorch on the CPU, in doubles."""

import functools
import unittest

import cudnn_sys as cudnn
from cudnn_sys import checked

try:
    import torch
except ImportError:
    raise unittest.SkipTest("PyTorch is not installed") from None

FLOAT, DOUBLE = cudnn.CUDNN_DATA_FLOAT, cudnn.CUDNN_DATA_DOUBLE
NCHW, NAN = cudnn.CUDNN_TENSOR_NCHW, cudnn.CUDNN_PROPAGATE_NAN
TYPES = {
    torch.float32: FLOAT,
    torch.float64: DOUBLE,
    torch.float16: cudnn.CUDNN_DATA_HALF,
    torch.bfloat16: cudnn.CUDNN_DATA_BFLOAT16,
    torch.int8: cudnn.CUDNN_DATA_INT8,
    torch.int32: cudnn.CUDNN_DATA_INT32,
}
# Relative to the largest value expected.
TOLERANCE = {torch.float16: 4e-3, torch.float32: 2e-5, torch.float64: 1e-12}


@functools.cache
def context():
    return checked.Handle()


def randn(*shape, dtype=torch.float32):
    return torch.randn(shape, dtype=dtype, device="cuda")


def garbage(like):
    """An output that gives itself away if it is not written, or if it is read."""
    return torch.full_like(like, torch.nan, device="cuda")


def space(size):
    return torch.zeros(size, dtype=torch.uint8, device="cuda"), size


def host(tensor):
    return tensor.detach().cpu().double().requires_grad_()


def described(tensor):
    """A descriptor, and the tensor: two neighbouring arguments of most calls."""
    descriptor = checked.TensorDescriptor()
    layout = (tensor.shape, tensor.stride())
    checked.set_tensor_nd_descriptor(descriptor, TYPES[tensor.dtype], *layout)
    return descriptor, tensor


def filtered(tensor):
    descriptor = checked.FilterDescriptor()
    checked.set_filter_nd_descriptor(
        descriptor, TYPES[tensor.dtype], NCHW, tensor.shape
    )
    return descriptor, tensor


class Case(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
        self.handle = context()

    def near(self, found, expected, tolerance=None):
        expected = expected.detach().cpu().double()
        limit = (tolerance or TOLERANCE[found.dtype]) * float(expected.abs().max())
        torch.testing.assert_close(found.cpu().double(), expected, atol=limit, rtol=0)
