"""A functor and a GEMM from each language: the examples, as they stand."""

import sys
import unittest
from pathlib import Path

import example_output
import harness

HERE = Path(__file__).parent
LIBRARY = {"CUTLASS_LIBRARY": str(HERE / "cutlass_sys")}


class Examples(unittest.TestCase):
    def test_python(self):
        self.check(sys.executable, HERE / "gemm.py")

    def test_rust(self):
        self.check(HERE / "gemm")

    def test_java(self):
        self.check(harness.java(), "-cp", f"{HERE}/java:{HERE}/java/*", "Gemm")

    def check(self, *program):
        expected = example_output.ON_HOST + example_output.ON_GPU
        self.assertEqual(harness.run(*program, env=LIBRARY), expected)
