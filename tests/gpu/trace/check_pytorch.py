"""An unmodified PyTorch model under the tracer, held to what its tensors say."""

import importlib.util
import json
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness

HERE = Path(__file__).resolve().parent
SCRATCH = Path(harness.SCRATCH.name)
HOOKS = {"in": "InputTensor", "out": "OutputTensor", "inout": "InputOutputTensor"}
TRACED = {
    "LD_PRELOAD": str(HERE / "tracer" / "libcudnn_trace.so"),
    "CUDNN_TRACE_FILE": str(SCRATCH / "model.jsonl"),
    "CUDNN_TRACE_HOOKS": str(HERE / "libhooks.so"),
}


def run_model(name, env):
    printed = harness.run(sys.executable, HERE / "model.py", SCRATCH / name, env=env)
    return json.loads((SCRATCH / name).read_text()), printed


@unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
class TracedModel(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with ThreadPoolExecutor() as pool:
            runs = pool.map(run_model, ("plain", "traced"), ({}, TRACED))
            (cls.plain, _), (cls.tensors, printed) = runs
        cls.hooks = [line.split() for line in printed.splitlines()]
        lines = Path(TRACED["CUDNN_TRACE_FILE"]).read_text().splitlines()
        cls.calls = [json.loads(line) for line in lines]
        cls.executions = [
            each for each in cls.calls if each["function"] == "cudnnBackendExecute"
        ]

    def only(self, wanted):
        """The one call of a function, or the one execution of an operation."""
        (call,) = (
            each
            for each in self.calls
            if wanted == each["function"] or [wanted] == each.get("operations")
        )
        return call

    def assert_uses(self, call, directions):
        self.assertEqual(call["status"], "CUDNN_STATUS_SUCCESS")
        seen = {each["address"]: each for each in call["accesses"]}
        hooked = {(line[0], *line[2:]) for line in self.hooks}
        for name, direction in directions.items():
            with self.subTest(name):
                address, size = (self.tensors[name][k] for k in ("address", "bytes"))
                self.assertIn(address, seen)
                self.assertEqual(seen[address]["bytes"], size)
                self.assertEqual(seen[address]["direction"], direction)
                self.assertIn((HOOKS[direction], address, str(size)), hooked)

    def test_results_are_identical(self):
        self.assertGreater(len(self.plain), 25)
        self.assertEqual(
            {name: each["hash"] for name, each in self.tensors.items()},
            {name: each["hash"] for name, each in self.plain.items()},
        )

    def test_convolution(self):
        expected = {
            "forward": {"image": "in", "conv.weight": "in", "features": "out"},
            "backward_data": {"dfeatures": "in", "conv.weight": "in", "dimage": "out"},
            "backward_filter": {
                "image": "in",
                "dfeatures": "in",
                "dconv.weight": "out",
            },
        }
        for operation, directions in expected.items():
            call = self.only(f"convolution_{operation}")
            self.assert_uses(call, directions)
            self.assertCountEqual(
                [
                    each["shape"]
                    for each in call["accesses"]
                    if each["kind"] == "tensor"
                ],
                [self.tensors[name]["shape"] for name in directions],
            )

    def test_batch_norm(self):
        given = {"features": "in", "norm.weight": "in"}
        running = {"norm.running_mean": "inout", "norm.running_var": "inout"}
        self.assert_uses(
            self.only("cudnnBatchNormalizationForwardTrainingEx"),
            given | running | {"norm.bias": "in", "normal": "out"},
        )
        self.assert_uses(
            self.only("cudnnBatchNormalizationBackwardEx"),
            given | dict.fromkeys(("dfeatures", "dnorm.weight", "dnorm.bias"), "out"),
        )

    def test_lstm(self):
        forward = self.only("cudnnRNNForward")
        self.assert_uses(forward, {"steps": "in", "states": "out"})
        self.assert_uses(
            self.only("cudnnRNNBackwardData_v8"),
            {"states": "in", "dstates": "in", "dsteps": "out"},
        )
        self.assert_uses(
            self.only("cudnnRNNBackwardWeights_v8"), {"steps": "in", "states": "in"}
        )
        # PyTorch keeps all of a network's weights in one buffer.
        weights = [v for name, v in self.tensors.items() if name.startswith("lstm.")]
        (space,) = (a for a in forward["accesses"] if a["name"] == "weightSpace")
        self.assertEqual(space["address"], weights[0]["address"])
        self.assertEqual(space["bytes"], sum(each["bytes"] for each in weights))

    def test_attention(self):
        forward, backward = self.executions[-2:]
        given = dict.fromkeys("qkv", "in")
        self.assert_uses(forward, given | {"attended": "out"})
        gradients = dict.fromkeys(("dq", "dk", "dv"), "out")
        self.assert_uses(backward, given | {"attended": "in"} | gradients)

    def test_every_execution_is_fully_explained(self):
        self.assertEqual(len(self.executions), 5)
        for call in self.executions:
            self.assertTrue(call["operations"])
            for access in call["accesses"]:
                self.assertTrue(access["bytes"] and access["direction"], access)
