"""Every family of operations but attention and the norms, against PyTorch's doubles."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import torch
from comparing import Comparison, call, exact, poisoned, randn, run
from cudnn_sys import graph
from torch.nn import functional

FLOAT, HALF, BFLOAT = torch.float32, torch.float16, torch.bfloat16


class Case(NamedTuple):
    ours: Callable  # Of a graph and its inputs.
    reference: Callable  # Of the arrays, as doubles.
    arrays: tuple
    precision: torch.dtype | None = None  # If it is not that of the result.


def method(name, *rest, **options):
    return lambda g, *inputs: getattr(g, name)(*inputs, *rest, **options)


def built(case):
    g = graph.Graph()
    inputs = [g.input(each) for each in case.arrays]
    plan = g.build([case.ours(g, *inputs)])
    return plan, dict(zip(inputs, case.arrays, strict=True))


def gradient(forward, *point):
    """A reference: the gradient of `forward` at `point`, or at its second array."""

    def reference(dy, *others):
        x, *rest = [exact(each) for each in (*point, *others)]
        return torch.autograd.grad(forward(x, *rest), x, dy)[0]

    return reference


def last(x):
    """With its channels last in memory."""
    return x.movedim(1, -1).contiguous().movedim(-1, 1)


def data(dtype=FLOAT):
    return randn(2, 24, 64, dtype=dtype)


def positive():
    return data().abs() + 0.25


class Operations(Comparison):
    def compare(self, cases):
        # Each plan takes half a second to compile, so they compile side by side.
        with ThreadPoolExecutor() as pool:
            plans = {name: pool.submit(built, each) for name, each in cases.items()}
        for name, case in cases.items():
            with self.subTest(name):
                (found,) = run(*plans[name].result())
                expected = case.reference(*(each.double() for each in case.arrays))
                self.near(found, expected.double(), case.precision)


ACTIVATIONS = [
    ("relu", {}, torch.relu),
    ("tanh", {}, torch.tanh),
    ("sigmoid", {}, torch.sigmoid),
    ("gelu", {}, functional.gelu),
    ("gelu_tanh", {}, partial(functional.gelu, approximate="tanh")),
    ("leaky_relu", {"slope": 0.2}, partial(functional.leaky_relu, negative_slope=0.2)),
    ("elu", {"alpha": 0.5}, partial(functional.elu, alpha=0.5)),
    ("softplus", {"beta": 2.0}, partial(functional.softplus, beta=2.0)),
    ("swish", {"beta": 1.5}, lambda x: x * torch.sigmoid(1.5 * x)),
]


class Pointwise(Operations):
    """cuDNN uses the GPU's fast approximations, so some are held to 16 bits."""

    def test_one_operand(self):
        anywhere = ("abs", "ceil", "floor", "negative", "exp", "sin", "cos", "erf")
        arrays = {name: data() for name in anywhere}
        arrays |= {name: positive() for name in ("reciprocal", "sqrt", "rsqrt", "log")}
        arrays["tan"] = data().clamp(-1, 1)
        cases = {e: Case(method(e), getattr(torch, e), (x,)) for e, x in arrays.items()}
        self.compare(cases | {"identity": Case(method("identity"), abs, (positive(),))})

    def test_two_operands(self):
        names = ("add", "subtract", "multiply", "divide", "fmod", "maximum", "minimum")
        references = {name: getattr(torch, name) for name in (*names, "atan2")}
        references["add_square"] = lambda a, b: a + b * b
        arrays = data(), positive() * data().sign()
        cases = {e: Case(method(e), f, arrays) for e, f in references.items()}
        cases["power"] = Case(method("power"), torch.pow, (positive(), data()))
        self.compare(cases)

    def test_activations_and_their_gradients(self):
        cases = {}
        for name, options, forward in ACTIVATIONS:
            cases[name] = Case(method(name, **options), forward, (data(),), HALF)
            backward = method(f"{name}_backward", **options)
            arrays = data(), data()
            cases[f"{name}_backward"] = Case(backward, gradient(forward), arrays, HALF)
        self.compare(cases)

    def test_comparisons(self):
        references = {
            "equal": torch.eq,
            "not_equal": torch.ne,
            "greater": torch.gt,
            "greater_equal": torch.ge,
            "less": torch.lt,
            "less_equal": torch.le,
        }
        arrays = data().round(), data().round()

        def marked(name):
            return lambda g, a, b: g.select(getattr(g, name)(a, b), g.exp(a), 0)

        self.compare(
            {
                name: Case(marked(name), lambda a, b, f=f: f(a, b) * a.exp(), arrays)
                for name, f in references.items()
            }
        )

    def test_truth_values_are_written_as_bits(self):
        x = data()
        plan, given = built(Case(method("greater", 0), None, (x,)))
        size = x.numel() // 8
        written = poisoned(x.numel())
        workspace = poisoned(plan.workspace_size)
        plan.run(given | {plan.outputs[0]: written[:size]}, workspace=workspace)
        self.assertTrue(bool((written[size:] == 0xFF).all()))
        bits = written[:size, None] >> torch.arange(8, device=x.device) & 1
        self.assertTrue(torch.equal(bits.view(x.shape), (x > 0).long()))

    def test_choices(self):
        def logic(g, x):
            inside = g.logical_and(g.greater(x, -1), g.less(x, 0.5))
            return g.select(g.logical_or(g.logical_not(inside), g.less(x, 0)), x, 7)

        def triangle(g, x):
            return g.select(g.less(g.indices(x, 0), g.indices(x, -1)), -3, x)

        self.compare(
            {
                "logic": Case(
                    logic, lambda x: x.where((x < 0) | (x >= 0.5), 7), (data(),)
                ),
                "triangle": Case(
                    triangle,
                    lambda x: x.tril() - 3 * torch.ones_like(x).triu(1),
                    (randn(32, 64),),
                ),
            }
        )

    def test_broadcasting_and_numbers(self):
        images = last(randn(2, 16, 5, 7, dtype=HALF))
        subtract = partial(Case, method("subtract"), torch.subtract)
        self.compare(
            {
                "row": subtract((data(BFLOAT)[0], randn(64, dtype=BFLOAT))),
                "row first": subtract((randn(64), data()[:1])),
                "channels": subtract((images, randn(16, 1, 1))),
                "vectors": subtract((randn(96), randn(96))),
                "matrix": subtract((data(), randn(24, 64))),
                "columns of batches": subtract((data(), randn(2, 24, 1))),
                "one element": subtract((data(), randn(1))),
                "columns of a matrix": subtract((randn(24, 64), randn(24, 1))),
                "number": Case(method("divide", 4), lambda x: x / 4, (data(HALF),)),
                "number first": Case(
                    lambda g, x: g.divide(4, x), lambda x: 4 / x, (positive(),)
                ),
            }
        )

    def test_cast_rounds(self):
        def there_and_back(g, x):
            return g.cast(g.cast(x, BFLOAT), FLOAT)

        x = data()
        self.assertTrue(torch.equal(call("cast", x, HALF), x.half()))
        self.compare({"both": Case(there_and_back, lambda _: x.bfloat16(), (x,))})


class Matmul(Operations):
    def test_products(self):
        def halves(*shapes):
            return tuple(randn(*each, dtype=HALF) for each in shapes)

        plain = partial(Case, method("matmul"), torch.matmul)
        self.compare(
            {
                "matrices": plain(halves((40, 32), (32, 72))),
                "broadcast": plain(halves((3, 40, 32), (32, 72))),
                "floats": plain((randn(2, 40, 32), randn(2, 32, 72)), HALF),
                "layer": Case(
                    lambda g, x, w, b: g.gelu(g.add(g.matmul(x, g.transpose(w)), b)),
                    lambda x, w, b: functional.gelu(functional.linear(x, w, b)),
                    halves((40, 32), (72, 32), (72,)),
                ),
                "layer of batches": Case(
                    lambda g, x, w, b: g.add(g.matmul(x, w), b),
                    lambda x, w, b: x @ w + b,
                    halves((3, 40, 32), (32, 72), (72,)),
                ),
                "gradient of the weights": Case(
                    lambda g, dy, x: g.matmul(g.transpose(dy), x),
                    gradient(lambda w, x: functional.linear(x, w), randn(72, 32)),
                    halves((40, 72), (40, 32)),
                ),
                "fused operand": Case(
                    lambda g, a, b: g.matmul(g.relu(a), b),
                    lambda a, b: a.relu() @ b,
                    halves((2, 40, 32), (2, 32, 72)),
                ),
                "reshaped": Case(
                    lambda g, a, b: g.matmul(g.reshape(a, [6, 40, 32]), b),
                    lambda a, b: a.flatten(0, 1) @ b,
                    halves((2, 3, 40, 32), (6, 32, 72)),
                ),
                "row sums": Case(
                    lambda g, a, b: g.reduce_sum(g.matmul(a, b), [-1]),
                    lambda a, b: (a @ b).sum(-1, keepdim=True),
                    halves((40, 32), (32, 72)),
                ),
            }
        )


class Convolution(Operations):
    def passes(self, x, w, **options):
        forward = partial(getattr(functional, f"conv{x.ndim - 2}d"), **options)
        dy = torch.randn_like(forward(x, w))
        dy = dy.contiguous() if x.is_contiguous() else last(dy)
        precision = HALF if x.dtype == FLOAT else None  # cuDNN may multiply in TF32.
        return {
            "forward": Case(
                method("convolution", **options), forward, (x, w), precision
            ),
            "data": Case(
                method("convolution_backward_data", x.shape, **options),
                gradient(forward, x),
                (dy, w),
                precision,
            ),
            "filter": Case(
                method("convolution_backward_filter", w.shape, **options),
                gradient(lambda w, x: forward(x, w), w),
                (dy, x),
                precision,
            ),
        }

    def test_channels_last(self):
        x, w = last(randn(2, 16, 13, 10)), last(randn(32, 16, 3, 2))
        options = {"padding": (2, 1), "stride": (2, 1), "dilation": (1, 2)}
        self.compare(self.passes(x.half(), w.half(), **options))

    def test_groups_with_channels_second(self):
        self.compare(self.passes(randn(2, 6, 9, 9), randn(9, 2, 3, 3), groups=3))

    def test_sequences(self):
        self.compare(self.passes(randn(2, 8, 33), randn(4, 8, 5), stride=3, padding=2))

    def test_volumes(self):
        x, w = last(randn(2, 8, 5, 6, 7)), last(randn(16, 8, 3, 3, 3))
        self.compare(self.passes(x.bfloat16(), w.bfloat16(), padding=1))

    def test_bias_and_relu(self):
        def ours(g, x, w, bias):
            return g.relu(g.add(g.convolution(x, w, padding=1), bias))

        def reference(x, w, bias):
            return (functional.conv2d(x, w, padding=1) + bias).relu()

        shapes = (2, 16, 9, 9), (32, 16, 3, 3), (32, 1, 1)
        x, w, bias = (randn(*each, dtype=HALF) for each in shapes)
        self.compare(
            {
                "channels last": Case(ours, reference, (last(x), last(w), bias)),
                "channels second": Case(ours, reference, (x, w, bias)),
            }
        )


class Pooling(Operations):
    def test_averages(self):
        cases, images = {}, randn(2, 16, 9, 12)
        for layout, arrange in ("last", last), ("second", torch.Tensor.contiguous):
            for counted in True, False:
                options = {"stride": 2, "padding": 1, "count_padding": counted}
                forward = partial(
                    functional.avg_pool2d,
                    kernel_size=3,
                    stride=2,
                    padding=1,
                    count_include_pad=counted,
                )
                x, dy = arrange(images), arrange(torch.randn_like(forward(images)))
                ours = method("average_pool", 3, **options)
                cases[f"{layout} {counted}"] = Case(ours, forward, (x,))
                ours = method("average_pool_backward", 3, **options)
                # PyTorch's own kernel for channels last is left out of it.
                back = gradient(forward, images)
                cases[f"{layout} {counted} back"] = Case(
                    ours,
                    lambda dy, *_, back=back: back(dy.contiguous()),
                    (dy, x, arrange(forward(images))),
                )
        self.compare(cases)

    def test_maxima(self):
        cases = {}
        for shape in (2, 16, 9, 12), (2, 8, 5, 6, 7):
            pool = getattr(functional, f"max_pool{len(shape) - 2}d")
            forward = partial(pool, kernel_size=3, stride=2, padding=1)
            x = last(randn(*shape) - 2)  # Below zero, so that padding with zeros shows.
            ours = method("max_pool", 3, stride=2, padding=1)
            cases[str(shape)] = Case(ours, forward, (x,))
        self.compare(cases)

    def test_gradient_of_maxima_with_channels_second(self):
        x = randn(2, 5, 9, 12)
        y = call("max_pool", x, (3, 2))
        dy = torch.randn_like(y)
        expected = gradient(partial(functional.max_pool2d, kernel_size=(3, 2)))
        self.near(call("max_pool_backward", dy, x, y, (3, 2)), expected(dy.double(), x))

    def test_gradient_of_maxima_with_channels_last(self):
        options = {"stride": 2, "padding": 1}
        expected = gradient(partial(functional.max_pool2d, kernel_size=3, **options))
        for channels in 16, 3:
            with self.subTest(channels):
                x = last(randn(2, channels, 9, 12))
                fields = "output indices"
                y, indices = call("max_pool_training", x, 3, fields=fields, **options)
                dy = torch.randn_like(y)
                dx = call("max_pool_backward", dy, x, y, 3, indices=indices, **options)
                self.near(dx, expected(dy.double(), x))


class Reduction(Operations):
    def test_modes(self):
        references = {
            "sum": torch.sum,
            "max": torch.amax,
            "min": torch.amin,
            "abs_max": partial(torch.linalg.vector_norm, ord=torch.inf),
        }
        x = randn(48, 16)
        self.compare(
            {
                name: Case(
                    method(f"reduce_{name}", 1), partial(f, dim=1, keepdim=True), (x,)
                )
                for name, f in references.items()
            }
        )

    def test_results_of_other_operations(self):
        def summed(axes, x):
            return Case(
                lambda g, x: g.reduce_sum(g.relu(x), axes),
                lambda x: x.relu().sum(axes, keepdim=True),
                (x,),
            )

        images = last(randn(2, 16, 5, 8))
        self.compare({str(axes): summed(axes, images) for axes in ([1], [0, 2, 3])})

    def test_axes_and_layouts(self):
        images = randn(2, 16, 5, 8, dtype=HALF)
        tried = [(data(), axes) for axes in ([2], [0, 1], [0, 1, 2])]
        tried += [(last(images), [0, 2, 3]), (images, [-1])]
        tried += [(randn(96), [0]), (images, [0, 1, 2, 3])]
        self.compare(
            {
                f"{x.stride()} {axes}": Case(
                    method("reduce_sum", axes),
                    partial(torch.sum, dim=axes, keepdim=True),
                    (x,),
                )
                for x, axes in tried
            }
        )


class Layout(Operations):
    def test_permuted_input(self):
        case = Case(
            lambda g, x: g.relu(g.permute(x, [0, 3, 1, 2])),
            lambda x: x.permute(0, 3, 1, 2).relu(),
            (randn(2, 5, 7, 16),),
        )
        self.compare({"permute": case})
