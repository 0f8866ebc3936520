"""Building, saving and running plans, with real arrays, streams and threads."""

import importlib
import os
import runpy
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import torch
from cudnn_sys import checked, graph

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # JAX would take most of the GPU.

HERE = Path(__file__).parent
DELAY = 1 << 28  # Cycles: about a sixth of a second.


def library(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        raise unittest.SkipTest(f"{name} is not installed") from None


def small(*shape):
    """Whole numbers, whose products are exact in any order."""
    return torch.randint(-3, 4, shape, device="cuda").half()


def room(plan):
    return torch.empty(plan.workspace_size, dtype=torch.uint8, device="cuda")


def product(**options):
    """A plan for relu(a @ b * 2), with a scalar that is passed by value."""
    g = graph.Graph()
    a, b = (g.input(shape=(2, 64, 64), dtype=torch.half) for _ in range(2))
    return g.build([g.relu(g.multiply(g.matmul(a, b), 2))], **options)


def launch(plan, *arrays, **options):
    tensors = (*plan.inputs, *plan.outputs)
    options.setdefault("workspace", room(plan))
    plan.run(dict(zip(tensors, arrays, strict=True)), **options)


class Products(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.plan = product()

    def setUp(self):
        self.a, self.b = small(2, 64, 64), small(2, 64, 64)
        self.c = torch.full_like(self.a, torch.nan)

    def assert_product(self, c, a=None):
        torch.cuda.synchronize()
        a = self.a if a is None else a
        expected = (a.cpu().float() @ self.b.cpu().float() * 2).relu()
        self.assertTrue(torch.equal(c.cpu().float(), expected))

    def assert_runs(self, plan):
        self.c.fill_(torch.nan)
        launch(plan, self.a, self.b, self.c)
        self.assert_product(self.c)

    def test_wrong_tensors_are_refused_also_after_right_ones(self):
        self.assert_runs(self.plan)
        self.assertIsNotNone(self.plan._known, "this PyTorch lacks the short cut")
        shifted = torch.empty(self.c.numel() + 1, dtype=torch.half, device="cuda")[1:]
        for error, message, wrong in (
            (TypeError, "not a host Tensor", self.c.cpu()),
            (TypeError, "not a host Tensor", self.c.cpu().pin_memory()),
            (TypeError, "not a host ndarray", self.c.cpu().numpy()),
            (
                TypeError,
                "holds bfloat16, and the plan needs float16",
                self.c.bfloat16(),
            ),
            (ValueError, r"has shape \(1, 64, 64\)", self.c[:1]),
            (ValueError, r"has strides \(4096, 1, 64\)", self.c.mT),
            (ValueError, "not a multiple of 16", shifted.view(2, 64, 64)),
            (ValueError, "output 0 is missing", None),
        ):
            with self.subTest(message), self.assertRaisesRegex(error, message):
                launch(self.plan, self.a, self.b, wrong)

    def test_parameters_and_addresses(self):
        a = torch.nn.Parameter(self.a)
        launch(self.plan, a, self.b.data_ptr(), self.c)
        self.assert_product(self.c)

    def test_an_interface_is_asked_where_its_memory_is(self):
        def interface(address):
            given = self.a.__cuda_array_interface__ | {"data": (address, False)}
            return SimpleNamespace(__cuda_array_interface__=given)

        launch(self.plan, interface(self.a.data_ptr()), self.b, self.c)
        self.assert_product(self.c)
        on_host = self.a.cpu()
        with self.assertRaisesRegex(TypeError, "which is not device memory"):
            launch(self.plan, interface(on_host.data_ptr()), self.b, self.c)

    def test_any_dlpack_object(self):
        def only_dlpack(x):
            return SimpleNamespace(
                __dlpack__=x.__dlpack__, __dlpack_device__=x.__dlpack_device__
            )

        launch(self.plan, *map(only_dlpack, (self.a, self.b, self.c)))
        self.assert_product(self.c)

    def test_cupy(self):
        a, b, c = map(library("cupy").asarray, (self.a, self.b, self.c))
        launch(self.plan, a, b, c)
        self.assert_product(self.c)
        self.assertEqual(graph.Graph().input(a.swapaxes(1, 2)).strides, (4096, 1, 64))

    def test_jax_is_read_but_not_written(self):
        a = library("jax.numpy").asarray(self.a.cpu().numpy())
        launch(self.plan, a, self.b, self.c)
        self.assert_product(self.c)
        self.assertEqual(graph.Graph().input(a).shape, (2, 64, 64))
        with self.assertRaisesRegex(ValueError, "output 0 is read-only"):
            launch(self.plan, self.a, self.b, a)

    def late_input(self, stream):
        """Only work that is queued on this stream sees the right values."""
        late = torch.zeros_like(self.a)
        self.assert_runs(self.plan)
        with torch.cuda.stream(stream):
            torch.cuda._sleep(DELAY)
            late.copy_(self.a)
        return late

    def test_the_default_is_pytorchs_current_stream(self):
        stream = torch.cuda.Stream()
        late = self.late_input(stream)
        with torch.cuda.stream(stream):
            launch(self.plan, late, self.b, self.c)
        self.assert_product(self.c)

    def test_a_given_stream(self):
        stream = torch.cuda.Stream()
        launch(self.plan, self.late_input(stream), self.b, self.c, stream=stream)
        self.assert_product(self.c)

    def test_a_given_handle_gives_the_stream_and_may_be_closed(self):
        stream = torch.cuda.Stream()
        with checked.Handle() as handle:
            plan = product(handle=handle)
            checked.set_stream(handle, stream)
        self.assert_runs(plan)
        launch(plan, self.late_input(stream), self.b, self.c)
        self.assert_product(self.c)

    def test_a_run_is_captured_in_a_cuda_graph(self):
        recording, workspace = torch.cuda.CUDAGraph(), room(self.plan)
        with torch.cuda.graph(recording):
            launch(self.plan, self.a, self.b, self.c, workspace=workspace)
        self.assertTrue(self.c.isnan().all())
        self.a.copy_(small(2, 64, 64))
        recording.replay()
        self.assert_product(self.c)

    def test_threads_share_a_plan(self):
        inputs = small(4, 100, 2, 64, 64)
        outputs = torch.full_like(inputs, torch.nan)
        torch.cuda.synchronize()

        def work(own_inputs, own_outputs):
            with torch.cuda.stream(torch.cuda.Stream()):
                for a, c in zip(own_inputs, own_outputs, strict=True):
                    launch(self.plan, a, self.b, c)

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, inputs, outputs))
        self.assert_product(outputs, inputs)

    def test_a_loaded_plan_runs_and_checks(self):
        loaded = graph.Plan.from_json(self.plan.to_json())
        self.assert_runs(loaded)
        with self.assertRaisesRegex(ValueError, "output 0 has shape"):
            launch(loaded, self.a, self.b, self.c[:1])

    def test_a_plan_for_this_device_as_described(self):
        device = graph.Device.from_json(graph.Device.current().to_json())
        self.assert_runs(product(device=device))


class Engines(unittest.TestCase):
    def setUp(self):
        self.g = g = graph.Graph()
        self.x = small(8, 28, 28, 32).permute(0, 3, 1, 2)
        self.w = small(32, 3, 3, 32).permute(0, 3, 1, 2)
        self.y = g.convolution(g.input(self.x), g.input(self.w), padding=[1, 1])

    def assert_runs(self, plan):
        y = torch.full_like(self.x, torch.nan)
        launch(plan, self.x, self.w, y)
        expected = torch.conv2d(self.x.cpu().float(), self.w.cpu().float(), padding=1)
        torch.testing.assert_close(y.cpu().float(), expected, atol=0.5, rtol=0)

    def test_autotuning_on_zeros(self):
        self.assert_runs(self.g.build([self.y], autotune=True))

    def test_autotuning_takes_the_least_time(self):
        seen = []

        def timer(plan):
            seen.append(plan)
            return abs(len(seen) - 2)

        plan = self.g.build([self.y], autotune=timer)
        self.assertIs(plan, seen[1])
        self.assert_runs(plan)

    def test_limits(self):
        plan = self.g.build([self.y], max_workspace=0, deterministic=True)
        self.assertEqual(plan.workspace_size, 0)
        self.assert_runs(plan)


class Elsewhere(unittest.TestCase):
    def test_a_plan_that_was_built_with_no_gpu(self):
        if torch.cuda.get_device_capability() != (9, 0):
            self.skipTest("the plan is for Hopper")
        plan = graph.Plan.from_json((HERE / "attention-plan.json").read_text())
        q, k, v, o = torch.randn(4, 2, 4, 256, 64, dtype=torch.bfloat16, device="cuda")
        launch(plan, q, k, v, o)
        attention = torch.nn.functional.scaled_dot_product_attention
        expected = attention(*(e.cpu().float() for e in (q, k, v)), is_causal=True)
        torch.testing.assert_close(o.cpu().float(), expected, atol=0.02, rtol=0.01)

    def test_the_examples(self):
        for name in ("attention.py", "fused_graph.py"):
            with self.subTest(name):
                runpy.run_path(str(HERE / "examples" / name))
