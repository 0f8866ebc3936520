import cudnn_sys as cudnn
from common import Case, described, garbage, host, randn, space, torch
from cudnn_sys import checked

SPATIAL, PLAIN = cudnn.CUDNN_BATCHNORM_SPATIAL, cudnn.CUDNN_BATCHNORM_OPS_BN
NORM = (
    cudnn.CUDNN_NORM_PER_CHANNEL,
    cudnn.CUDNN_NORM_OPS_NORM,
    cudnn.CUDNN_NORM_ALGO_STANDARD,
)
MOMENTUM, EPSILON, NOTHING = 0.1, 1e-5, (None, None)


class BatchNorm(Case):
    dtype = statistics = torch.float32

    def setUp(self):
        super().setUp()
        self.x = described(randn(4, 3, 5, 6, dtype=self.dtype))
        self.y, self.dx = (described(garbage(self.x[1])) for _ in range(2))
        self.dy = described(randn(4, 3, 5, 6, dtype=self.dtype))
        self.channel = checked.TensorDescriptor()
        checked.derive_bn_tensor_descriptor(self.channel, self.x[0], SPATIAL)
        scale, bias, mean, variance = (
            randn(3, dtype=self.statistics) for _ in range(4)
        )
        self.weights, self.running = (scale, bias), (mean, variance.abs())
        self.saved = (garbage(mean), garbage(mean))
        self.dweights = (garbage(mean), garbage(mean))
        self.references = [host(each) for each in (self.x[1], *self.weights)]
        self.running_ref = [host(each).detach() for each in self.running]

    def reference(self, training):
        x, scale, bias = self.references
        return torch.nn.functional.batch_norm(
            x, *self.running_ref, scale, bias, training, MOMENTUM, EPSILON
        )

    def compare_training(self):
        y = self.reference(training=True)
        y.backward(host(self.dy[1]))
        found = (self.y[1], *self.running, self.dx[1], *self.dweights)
        expected = (y, *self.running_ref, *(each.grad for each in self.references))
        for pair in zip(found, expected, strict=True):
            self.near(*pair)

    def test_inference(self):
        checked.batch_normalization_forward_inference(
            *(self.handle, SPATIAL, 0.3, 0, *self.x, *self.y),
            *(self.channel, *self.weights, *self.running, EPSILON),
        )
        self.near(self.y[1], 0.3 * self.reference(training=False))

    def test_training(self):
        checked.batch_normalization_forward_training(
            *(self.handle, SPATIAL, 1, 0, *self.x, *self.y, self.channel),
            *(*self.weights, MOMENTUM, *self.running, EPSILON, *self.saved),
        )
        checked.batch_normalization_backward(
            *(self.handle, SPATIAL, 1, 0, 1, 0, *self.x, *self.dy, *self.dx),
            *(self.channel, self.weights[0], *self.dweights, EPSILON, *self.saved),
        )
        self.compare_training()

    def test_training_without_the_optional_tensors(self):
        how, xd, channel = (self.handle, SPATIAL, PLAIN), self.x[0], self.channel
        forward = checked.get_batch_normalization_forward_training_ex_workspace_size(
            *how, xd, None, xd, channel, None
        )
        backward = checked.get_batch_normalization_backward_ex_workspace_size(
            *how, xd, None, xd, None, xd, channel, None
        )
        reserve = space(
            checked.get_batch_normalization_training_ex_reserve_space_size(
                *how, None, xd
            )
        )
        checked.batch_normalization_forward_training_ex(
            *(*how, 1, 0, *self.x, *NOTHING, *self.y, channel, *self.weights, MOMENTUM),
            *(*self.running, EPSILON, *self.saved, None, *space(forward), *reserve),
        )
        checked.batch_normalization_backward_ex(
            *(*how, 1, 0, 1, 0, *self.x, *NOTHING, *self.dy, *NOTHING, *self.dx),
            *(channel, self.weights[0], None, *self.dweights, EPSILON, *self.saved),
            *(None, *space(backward), *reserve),
        )
        self.compare_training()

    def test_normalization(self):
        how, xd = (self.handle, *NORM), self.x[0]
        scales, means = checked.TensorDescriptor(), checked.TensorDescriptor()
        checked.derive_norm_tensor_descriptor(scales, means, xd, NORM[0], 1)
        checked.normalization_forward_inference(
            *(*how, 1, 0, *self.x, scales, *self.weights, means, *self.running),
            *(*NOTHING, None, *self.y, EPSILON, 1),
        )
        self.near(self.y[1], self.reference(training=False))
        forward = checked.get_normalization_forward_training_workspace_size(
            *how, xd, None, xd, scales, None, means, 1
        )
        backward = checked.get_normalization_backward_workspace_size(
            *how, xd, None, xd, None, xd, scales, None, means, 1
        )
        reserve = space(
            checked.get_normalization_training_reserve_space_size(*how, None, xd, 1)
        )
        checked.normalization_forward_training(
            *(*how, 1, 0, *self.x, scales, *self.weights, MOMENTUM, means),
            *(*self.running, EPSILON, *self.saved, None, *NOTHING, *self.y),
            *(*space(forward), *reserve, 1),
        )
        checked.normalization_backward(
            *(*how, 1, 0, 1, 0, *self.x, *NOTHING, *self.dy, *NOTHING, *self.dx),
            *(scales, self.weights[0], None, *self.dweights, EPSILON, means),
            *(*self.saved, None, *space(backward), *reserve, 1),
        )
        self.compare_training()


class Halves(BatchNorm):
    dtype = torch.float16


class Doubles(BatchNorm):
    dtype = statistics = torch.float64
