"""The norms and their gradients, against PyTorch's own kernels in doubles."""

import torch
from comparing import Comparison, call, exact, randn
from torch.nn import functional

FLOAT, HALF, BFLOAT = torch.float32, torch.float16, torch.bfloat16
EPSILON = 0.01  # Large enough to show if it is ignored.


class Norm(Comparison):
    def gradients(self, method, expected, references, *arrays):
        dy = torch.randn_like(arrays[0])
        expected.backward(dy.double())
        fields = " ".join(["dx", "dscale", "dbias"][: len(references)])
        found = call(method, dy, *arrays, fields=fields)
        for gradient, reference in zip(found, references, strict=True):
            self.near(gradient, reference.grad)
        (alone,) = call(method, dy, *arrays, fields="dx")
        self.near(alone, references[0].grad)


class LayerNorm(Norm):
    def compare(self, x, scale):
        bias = torch.randn_like(scale)
        references = [exact(each) for each in (x, scale, bias)]
        expected = functional.layer_norm(
            references[0], scale.shape, *references[1:], EPSILON
        )
        self.near(call("layer_norm", x, scale, bias, epsilon=EPSILON), expected)
        fields = "output mean inverse_deviation"
        y, mean, inverse = call(
            "layer_norm_training", x, scale, bias, epsilon=EPSILON, fields=fields
        )
        axes = tuple(range(-scale.ndim, 0))
        variance, average = torch.var_mean(x.double(), axes, correction=0, keepdim=True)
        self.near(y, expected)
        self.near(mean, average)
        self.near(inverse, (variance + EPSILON).rsqrt())
        saved = (x, scale, mean, inverse)
        (alone,) = call(
            "layer_norm_training", x, scale, bias, epsilon=EPSILON, fields="output"
        )
        self.near(alone, expected)
        self.gradients("layer_norm_backward", expected, references, *saved)

    def test_last_axis(self):
        self.compare(randn(4, 33, 768, dtype=BFLOAT) + 1, randn(768, dtype=BFLOAT))

    def test_two_axes(self):
        self.compare(randn(6, 5, 20) + 1, randn(5, 20))


class RmsNorm(Norm):
    def compare(self, x, scale):
        references = [exact(x), exact(scale)]
        expected = functional.rms_norm(
            references[0], scale.shape, references[1], EPSILON
        )
        self.near(call("rms_norm", x, scale, epsilon=EPSILON), expected)
        fields = "output inverse_deviation"
        y, inverse = call("rms_norm_training", x, scale, epsilon=EPSILON, fields=fields)
        self.near(y, expected)
        mean_square = x.double().square().mean(-1, keepdim=True)
        self.near(inverse, (mean_square + EPSILON).rsqrt())
        self.gradients("rms_norm_backward", expected, references, x, scale, inverse)

    def test_half_with_a_float_scale(self):
        self.compare(randn(4, 33, 1024, dtype=HALF) + 1, randn(1024))

    def test_odd_rows(self):
        self.compare(randn(7, 101) + 1, randn(101))


class BatchNorm(Norm):
    def compare(self, x):
        scale, bias, mean, variance = (randn(x.shape[1]) for _ in range(4))
        variance = variance.abs()
        references = [exact(each) for each in (x, scale, bias)]
        running = [mean.double(), variance.double()]

        def reference(training):
            return functional.batch_norm(
                references[0], *running, *references[1:], training, 0.25, EPSILON
            )

        if x.stride(1) == 1:  # Inference takes only channels last.
            y = call("batch_norm", x, scale, bias, mean, variance, epsilon=EPSILON)
            self.near(y, reference(training=False))
        y, *saved, next_mean, next_variance = call(
            "batch_norm_training",
            *(x, scale, bias),
            epsilon=EPSILON,
            momentum=0.25,
            running_mean=mean,
            running_variance=variance,
            fields="output mean inverse_deviation running_mean running_variance",
        )
        expected = reference(training=True)
        self.near(y, expected)
        self.near(next_mean, running[0])
        self.near(next_variance, running[1])
        self.gradients("batch_norm_backward", expected, references, x, scale, *saved)

    def test_channels_last(self):
        x = randn(4, 32, 7, 9, dtype=HALF) + 1
        self.compare(x.contiguous(memory_format=torch.channels_last))

    def test_channels_second(self):
        self.compare(randn(4, 32, 7, 9) + 1)

    def test_features(self):
        self.compare(randn(48, 32, dtype=BFLOAT) + 1)

    def test_sequences(self):
        self.compare(randn(4, 32, 21) + 1)

    def test_volumes(self):
        self.compare(randn(2, 16, 3, 4, 8, dtype=HALF) + 1)

    def test_statistics_that_nobody_wants(self):
        x, scale, bias = randn(4, 32, 7, 9), randn(32), randn(32)
        (y,) = call("batch_norm_training", x, scale, bias, fields="output")
        references = map(exact, (scale, bias))
        self.near(y, functional.batch_norm(exact(x), None, None, *references, True))
