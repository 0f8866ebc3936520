"""An unmodified JAX model under the tracer."""

import importlib.util
import sys
import unittest

import harness
from tracing import HERE, Traced

SHARING = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}


@unittest.skipUnless(importlib.util.find_spec("jax"), "JAX is not installed")
class TracedJax(unittest.TestCase):
    def test_its_plans_are_seen_and_explained(self):
        traced = Traced("jax", "jax_model.py", env=SHARING)
        plain = harness.run(sys.executable, HERE / "jax_model.py", env=SHARING)
        self.assertEqual(traced.printed, plain)
        runs = [each for each in traced.calls if each["accesses"]]
        shapes = [access["shape"] for each in runs for access in each["accesses"]]
        self.assertIn([8, 32, 12, 10], shapes)
        self.assertIn([2, 4, 128, 64], shapes)  # From a plan that JAX kept as JSON.
        self.assertTrue(any("gpu" in each for each in runs))
