"""The checked Rust crate. Each program compares its results with the CPU's itself."""

import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness

HERE = Path(__file__).parent
ROUNDS = 400


class Programs(unittest.TestCase):
    def check(self, count, program, *arguments):
        self.assertIn(f"all {count} values", harness.run(HERE / program, *arguments))

    def test_convolution_example(self):
        self.check(2 * 16 * 9 * 11, "convolution")

    def test_a_graph_of_untyped_descriptors(self):
        self.check(4 * 64 * 14 * 10, "untyped_graph")

    def test_convolution_scales_floats_and_doubles(self):
        output = harness.run(HERE / "operations", "scales")
        self.assertEqual(output.count("all 360 values"), 2)

    def test_batch_normalization(self):
        self.check(2 * 3 * 5 * 9, "operations", "batch_norm")

    def test_a_plan_shares_its_handle_with_another_thread(self):
        self.assertEqual(harness.run(HERE / "operations", "threads"), "done\n")

    def test_getters_of_any_type_on_each_part_of_a_plan(self):
        self.assertEqual(harness.run(HERE / "operations", "getters"), "done\n")

    def test_knob_choices_and_a_slice_of_references(self):
        self.assertRegex(
            harness.run(HERE / "operations", "knobs"), r"^[1-9]\d* choices"
        )

    def test_careless_arguments_crash_no_safe_function(self):
        program = HERE / "careless"
        names = harness.run(program, 0).split()[::2]
        self.assertIn("get_rnn_weight_space_size", names)

        def crashes(group):
            try:
                return harness.run(program, ROUNDS, *group) and ""
            except AssertionError as error:
                return str(error)[-200:]

        with ThreadPoolExecutor(8) as pool:
            found = pool.map(crashes, (names[start::24] for start in range(24)))
        self.assertEqual([each for each in found if each], [])
        print(f"{len(names)} cases", end=" ", file=sys.stderr)
