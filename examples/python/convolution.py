"""A convolution on PyTorch's memory, with the fastest algorithm that cuDNN finds."""

import cudnn_sys as cudnn
import torch
from cudnn_sys import checked

FLOAT, NCHW = cudnn.CUDNN_DATA_FLOAT, cudnn.CUDNN_TENSOR_NCHW

x = torch.randn(8, 3, 32, 32, device="cuda")
w = torch.randn(16, 3, 5, 5, device="cuda")

x_desc, y_desc = checked.TensorDescriptor(), checked.TensorDescriptor()
w_desc, conv = checked.FilterDescriptor(), checked.ConvolutionDescriptor()
checked.set_tensor_nd_descriptor(x_desc, FLOAT, x.shape, x.stride())
checked.set_filter_nd_descriptor(w_desc, FLOAT, NCHW, w.shape)
checked.set_convolution_nd_descriptor(
    conv, [2, 2], [1, 1], [1, 1], cudnn.CUDNN_CROSS_CORRELATION, FLOAT
)
checked.set_convolution_math_type(conv, cudnn.CUDNN_FMA_MATH)  # Not TF32.
shape = checked.get_convolution_nd_forward_output_dim(conv, x_desc, w_desc)
y = torch.empty(shape, device="cuda")
checked.set_tensor_nd_descriptor(y_desc, FLOAT, y.shape, y.stride())

with checked.Handle() as handle:
    checked.set_stream(handle, torch.cuda.current_stream().cuda_stream)
    best, *_ = checked.find_convolution_forward_algorithm(
        handle, x_desc, w_desc, conv, y_desc, requested_algo_count=1
    )
    space = torch.empty(best.memory, dtype=torch.uint8, device="cuda")
    checked.convolution_forward(
        handle,
        1,
        x_desc,
        x,
        w_desc,
        w,
        conv,
        best.algo,
        space,
        len(space),
        0,
        y_desc,
        y,
    )

expected = torch.nn.functional.conv2d(x.cpu(), w.cpu(), padding=2)
torch.testing.assert_close(y.cpu(), expected, atol=1e-3, rtol=1e-3)
print(f"{best.algo!r} made {shape}, which matches PyTorch on the CPU")
