"""The graph layer for Java, and its examples. Each holds itself to loops on the CPU."""

import sys
import unittest
from pathlib import Path

import harness

HERE = Path(__file__).parent


def run(*program):
    return harness.run(*harness.java_program(HERE, *program))


class Programs(unittest.TestCase):
    def test_the_attention_example(self):
        self.assertIn("causal attention matches the CPU", run("Attention"))

    def test_the_convolution_bias_relu_example(self):
        self.assertIn("one fused graph matches the CPU", run("FusedGraph"))

    def test_plans_and_refusals(self):
        report = run("GraphsOnDevice", HERE / "attention.json")
        print(f"\n{report}", file=sys.stderr)
        self.assertRegex(report, r"\A(check \w+: ok\n){11}\Z")
