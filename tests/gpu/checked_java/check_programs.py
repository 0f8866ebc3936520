"""The checked Java layer and its examples. Each program holds itself to a reference."""

import sys
import unittest
from pathlib import Path

import harness

HERE = Path(__file__).parent


def run(program):
    return harness.run(*harness.java_program(HERE, program))


class Programs(unittest.TestCase):
    def test_the_convolution_example(self):
        self.assertRegex(run("Convolution"), r"^CUDNN_\w+ matches the CPU")

    def test_a_graph_of_untyped_descriptors(self):
        self.assertIn("one fused graph matches the CPU", run("UntypedGraph"))

    def test_families_and_lifetimes(self):
        report = run("OnDevice")
        print(f"\n{report}", file=sys.stderr)
        self.assertRegex(report, r"\A(check \w+: ok\n){8}\Z")
