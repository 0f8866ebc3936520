"""Each program compares the result of each of its steps with the CPU's itself."""

import sys
import unittest
from pathlib import Path

import harness

HERE = Path(__file__).parent
STEPS = ("GEMM", "kernel", "attention", "all-reduce")


class Languages(unittest.TestCase):
    def test_python(self):
        self.check(sys.executable, HERE / "layer.py")

    def test_rust(self):
        self.check(HERE / "layer")

    def test_java(self):
        self.check(*harness.java_program(HERE, "Layer"))

    def check(self, *program):
        printed = harness.run(*program)
        for step in STEPS:
            self.assertIn(f"{step}: all {2 * 4 * 128 * 64} values match", printed)
