"""Rust's graph layer. Each program compares its results with the CPU's itself."""

import unittest
from pathlib import Path

import harness

HERE = Path(__file__).parent
ATTENTION, MATMUL = 2 * 4 * 128 * 64, 64 * 128


class Programs(unittest.TestCase):
    def check(self, count, program, *arguments):
        self.assertIn(f"all {count} values", harness.run(HERE / program, *arguments))

    def test_causal_attention_example(self):
        self.check(ATTENTION, "attention")

    def test_convolution_bias_relu_example(self):
        self.check(4 * 64 * 14 * 10, "fused_graph")

    def test_matmul_bias_gelu_saved_and_loaded(self):
        self.check(MATMUL, "plans", "matmul")

    def test_a_plan_that_was_built_with_no_gpu(self):
        if not any(each in harness.use_gpu() for each in ("H100", "H200")):
            self.skipTest("the plan is for Hopper")
        self.check(ATTENTION, "plans", "load", HERE / "attention.json")

    def test_a_plan_for_a_description_of_this_gpu(self):
        self.check(ATTENTION, "plans", "described")

    def test_autotuning_takes_the_fastest(self):
        self.check(MATMUL, "plans", "autotune")

    def test_a_run_is_captured_in_a_cuda_graph(self):
        self.check(MATMUL, "plans", "capture")

    def test_memory_that_is_not_the_gpus_is_refused(self):
        self.check(MATMUL, "plans", "refusals")
