"""Training steps of a small CNN in which cuDNN does all the arithmetic.

Convolution, ReLU and max pooling feed a classifier, which is a convolution as large as
its input. PyTorch lends the memory, and its autograd checks the first step on the CPU.
"""

import cudnn_sys as cudnn
import torch
from cudnn_sys import checked

FLOAT, NAN = cudnn.CUDNN_DATA_FLOAT, cudnn.CUDNN_PROPAGATE_NAN
BATCH, CLASSES, RATE = 32, 10, 0.1

handle = checked.Handle()
checked.set_stream(handle, torch.cuda.current_stream().cuda_stream)
space = torch.empty(1 << 24, dtype=torch.uint8, device="cuda")


class Tensor:
    """Values and their gradient, which share one descriptor."""

    def __init__(self, *shape: int) -> None:
        self.data = torch.randn(shape, device="cuda")
        self.grad = torch.empty_like(self.data)
        self.desc = checked.TensorDescriptor()
        checked.set_tensor_nd_descriptor(self.desc, FLOAT, shape, self.data.stride())


class Convolution:
    def __init__(self, x: Tensor, channels: int, size: int) -> None:
        shape = (channels, x.data.shape[1], size, size)
        self.w = torch.randn(shape, device="cuda") * 0.1
        self.w_desc = checked.FilterDescriptor()
        checked.set_filter_nd_descriptor(
            self.w_desc, FLOAT, cudnn.CUDNN_TENSOR_NCHW, shape
        )
        self.conv = checked.ConvolutionDescriptor()
        checked.set_convolution_nd_descriptor(
            self.conv, [0, 0], [1, 1], [1, 1], cudnn.CUDNN_CROSS_CORRELATION, FLOAT
        )
        checked.set_convolution_math_type(self.conv, cudnn.CUDNN_FMA_MATH)
        out = checked.get_convolution_nd_forward_output_dim(
            self.conv, x.desc, self.w_desc
        )
        self.x, self.y = x, Tensor(*out)

    def forward(self) -> None:
        x, y, algo = self.x, self.y, cudnn.CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM
        operands = (x.desc, x.data, self.w_desc, self.w, self.conv)
        checked.convolution_forward(
            handle, 1, *operands, algo, None, 0, 0, y.desc, y.data
        )

    def backward(self) -> None:
        x, y, room = self.x, self.y, (space, len(space))
        data = cudnn.CUDNN_CONVOLUTION_BWD_DATA_ALGO_0
        towards_x = (self.w_desc, self.w, y.desc, y.grad, self.conv, data, *room)
        checked.convolution_backward_data(handle, 1, *towards_x, 0, x.desc, x.grad)
        # Blending the gradient into the weights is the whole of gradient descent.
        weights = cudnn.CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0
        towards_w = (x.desc, x.data, y.desc, y.grad, self.conv, weights, *room)
        checked.convolution_backward_filter(
            handle, -RATE, *towards_w, 1, self.w_desc, self.w
        )


relu, pool = checked.ActivationDescriptor(), checked.PoolingDescriptor()
checked.set_activation_descriptor(relu, cudnn.CUDNN_ACTIVATION_RELU, NAN, 0)
checked.set_pooling_nd_descriptor(
    pool, cudnn.CUDNN_POOLING_MAX, NAN, [2, 2], [0, 0], [2, 2]
)
softmax = (cudnn.CUDNN_SOFTMAX_ACCURATE, cudnn.CUDNN_SOFTMAX_MODE_CHANNEL)

images = Tensor(BATCH, 1, 14, 14)
labels = torch.randint(CLASSES, (BATCH,))
wanted = torch.nn.functional.one_hot(labels, CLASSES).float().cuda()
features = Convolution(images, channels=8, size=3)
active, pooled = Tensor(BATCH, 8, 12, 12), Tensor(BATCH, 8, 6, 6)
classifier = Convolution(pooled, CLASSES, size=6)


def step() -> float:
    a, b, c, scores = features.y, active, pooled, classifier.y
    features.forward()
    checked.activation_forward(handle, relu, 1, a.desc, a.data, 0, b.desc, b.data)
    checked.pooling_forward(handle, pool, 1, b.desc, b.data, 0, c.desc, c.data)
    classifier.forward()

    # The gradient of the mean cross-entropy is (softmax - wanted) / BATCH.
    gradient = (scores.desc, scores.grad)
    checked.softmax_forward(handle, *softmax, 1, scores.desc, scores.data, 0, *gradient)
    checked.add_tensor(handle, -1 / BATCH, scores.desc, wanted, 1 / BATCH, *gradient)

    classifier.backward()
    seen = (c.desc, c.data, c.desc, c.grad, b.desc, b.data)
    checked.pooling_backward(handle, pool, 1, *seen, 0, b.desc, b.grad)
    seen = (b.desc, b.data, b.desc, b.grad, a.desc, a.data)
    checked.activation_backward(handle, relu, 1, *seen, 0, a.desc, a.grad)
    features.backward()
    return float(
        torch.nn.functional.cross_entropy(scores.data.cpu().flatten(1), labels)
    )


first, second = (layer.w.cpu().requires_grad_() for layer in (features, classifier))
hidden = torch.max_pool2d(torch.conv2d(images.data.cpu(), first).relu(), 2)
logits = torch.conv2d(hidden, second).flatten(1)
torch.nn.functional.cross_entropy(logits, labels).backward()

before = step()
for layer, weights in ((features, first), (classifier, second)):
    torch.testing.assert_close(layer.w.cpu(), (weights - RATE * weights.grad).detach())
after = [step() for _ in range(100)][-1]
assert after < before / 2
print(
    f"the first step matches autograd; the loss falls from {before:.2f} to {after:.2f}"
)
