"""Other libraries' arrays and streams, the graph API and the examples. It runs last."""

import ctypes
import gc
import runpy
import sys
from pathlib import Path

import cudnn_sys as cudnn
from common import Case, described, host, randn, torch
from cudnn_sys import checked
from cudnn_sys.checked._library import _native


def run_example(name):
    return runpy.run_path(str(Path(__file__).with_name("examples") / name))


def tearDownModule():
    declared = cudnn._library.signatures
    called = declared.keys() & vars(_native)
    print(f"\ncalled {len(called)} of {len(declared)} functions", file=sys.stderr)


class Arrays(Case):
    def test_wrong_tensors_are_refused(self):
        descriptor, x = described(randn(2, 3, 4, 5))
        for error, message, wrong in (
            (TypeError, "not a host Tensor", x.cpu()),
            (TypeError, "not a host ndarray", x.cpu().numpy()),
            (TypeError, "holds f64, but its descriptor says f32", x.double()),
            (ValueError, "has 240 bytes, and the call uses 480", x[1:]),
        ):
            with self.assertRaisesRegex(error, message):
                checked.scale_tensor(self.handle, descriptor, wrong, 2)

    def test_an_address_on_a_stream(self):
        descriptor, x = described(randn(2, 3, 4, 5))
        expected, stream = 2 * host(x), torch.cuda.Stream()
        with checked.Handle() as handle:
            for given in (stream, stream.cuda_stream):
                checked.set_stream(handle, given)
                self.assertEqual(int(checked.get_stream(handle)), stream.cuda_stream)
            checked.scale_tensor(handle, descriptor, x.data_ptr(), 2)
            stream.synchronize()
        self.near(x, expected)

    def test_cupy(self):
        try:
            import cupy
        except ImportError:
            self.skipTest("CuPy is not installed")
        descriptor, x = described(randn(2, 3, 4, 5))
        array, stream = cupy.asarray(x.cpu().numpy()), cupy.cuda.Stream()
        cupy.cuda.Device().synchronize()
        with checked.Handle() as handle:
            checked.set_stream(handle, stream)
            self.assertEqual(int(checked.get_stream(handle)), stream.ptr)
            checked.scale_tensor(handle, descriptor, array, 2)
            stream.synchronize()
        self.near(torch.from_numpy(array.get()), 2 * host(x))


class Examples(Case):
    """Each compares its own result with PyTorch's."""

    def test_convolution(self):
        self.assertEqual(run_example("convolution.py")["shape"], (8, 16, 32, 32))

    def test_training(self):
        found = run_example("train_cnn.py")
        self.assertLess(found["after"], found["before"])

    def test_a_plan_outlives_its_parts_and_can_be_saved(self):
        example = runpy.run_module("backend_graph")
        plan, pack, y = (example[name] for name in ("plan", "pack", "y"))
        expected = y.clone()
        example.clear()
        gc.collect()
        saved = plan.get_string(cudnn.CUDNN_ATTR_EXECUTION_PLAN_JSON_REPRESENTATION)
        loaded = checked.BackendDescriptor(
            cudnn.CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR
        )
        loaded.set(cudnn.CUDNN_ATTR_EXECUTION_PLAN_HANDLE, self.handle)
        loaded.set_string(cudnn.CUDNN_ATTR_EXECUTION_PLAN_JSON_REPRESENTATION, saved)
        loaded.finalize()
        for each in (plan, loaded):
            y.zero_()
            checked.backend_execute(self.handle, each, pack)
            self.near(y, expected)

    def test_descriptors_are_read_back_from_a_plan(self):
        plan = runpy.run_module("backend_graph")["plan"]
        (config,) = plan.get_descriptors(
            cudnn.CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG,
            cudnn.CUDNN_BACKEND_ENGINECFG_DESCRIPTOR,
        )
        (engine,) = config.get_descriptors(
            cudnn.CUDNN_ATTR_ENGINECFG_ENGINE, cudnn.CUDNN_BACKEND_ENGINE_DESCRIPTOR
        )
        plan.close()
        config.close()
        self.assertGreaterEqual(engine.get_i64(cudnn.CUDNN_ATTR_ENGINE_GLOBAL_INDEX), 0)
        kind = cudnn.cudnnBackendNumericalNote_t
        notes = engine.get_array(cudnn.CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, kind)
        self.assertIn(cudnn.CUDNN_NUMERICAL_NOTE_TENSOR_CORE, notes)


class Knobs(Case):
    name = cudnn.CUDNN_ATTR_ENGINECFG_KNOB_CHOICES
    kind = cudnn.CUDNN_BACKEND_KNOB_CHOICE_DESCRIPTOR

    def advice(self):
        """The engine configurations that heuristics give for a convolution."""
        example = runpy.run_module("backend_graph")
        like = (example[name] for name in "xwy")
        x, w, y = (example["tensor"](uid, each) for uid, each in enumerate(like, 1))
        graph = checked.BackendDescriptor(cudnn.CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
        graph.set(cudnn.CUDNN_ATTR_OPERATIONGRAPH_HANDLE, self.handle)
        graph.set(
            cudnn.CUDNN_ATTR_OPERATIONGRAPH_OPS, [example["convolution"](x, w, y)]
        )
        graph.finalize()
        advice = checked.BackendDescriptor(cudnn.CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)
        advice.set(cudnn.CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
        advice.set(cudnn.CUDNN_ATTR_ENGINEHEUR_MODE, cudnn.CUDNN_HEUR_MODE_A)
        advice.finalize()
        return advice.get_descriptors(
            cudnn.CUDNN_ATTR_ENGINEHEUR_RESULTS,
            cudnn.CUDNN_BACKEND_ENGINECFG_DESCRIPTOR,
        )

    def raw_choices(self, config, room=200):
        made = [checked.BackendDescriptor(self.kind) for _ in range(room)]
        slots = (cudnn.cudnnBackendDescriptor_t * room)(*(e.raw for e in made))
        tag, count = cudnn.CUDNN_TYPE_BACKEND_DESCRIPTOR, ctypes.c_int64()
        status = cudnn.cudnnBackendGetAttribute(
            config.raw, self.name, tag, room, count, slots
        )
        self.assertFalse(status)
        return made[: count.value]

    def settings(self, choices):
        knob = cudnn.CUDNN_ATTR_KNOB_CHOICE_KNOB_TYPE, cudnn.cudnnBackendKnobType_t
        value = cudnn.CUDNN_ATTR_KNOB_CHOICE_KNOB_VALUE
        return [(each.get(*knob), each.get_i64(value)) for each in choices]

    def test_choices_are_read_although_cudnn_counts_none(self):
        configs = self.advice()
        expected = [self.settings(self.raw_choices(each)) for each in configs]
        found = [
            self.settings(e.get_descriptors(self.name, self.kind)) for e in configs
        ]
        self.assertEqual(found, expected)
        self.assertTrue(any(expected))
