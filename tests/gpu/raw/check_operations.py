"""Each language's raw bindings, against the CPU reference, on new random data."""

import random
import sys
import tempfile
import unittest
from pathlib import Path

import harness
import reference
from reference import C, H, K, N, P, Q, R, S, W

HERE = Path(__file__).parent
SIZES = {"x": N * C * H * W, "w": K * C * R * S, "dy": N * K * P * Q}


class Operations(unittest.TestCase):
    def test_python(self):
        self.check(sys.executable, HERE / "operations.py")

    def test_rust(self):
        self.check(HERE / "raw_operations")

    def test_java(self):
        self.check(*harness.java_program(HERE, "Operations"))

    def check(self, *program):
        seed = random.randrange(1 << 32)
        draw = random.Random(seed).uniform
        inputs = {
            k: harness.floats(draw(-1, 1) for _ in range(n)) for k, n in SIZES.items()
        }
        with tempfile.TemporaryDirectory() as folder:
            for name, values in inputs.items():
                Path(folder, name).write_bytes(values)
            self.check_algorithms(harness.run(*program, folder))
            worst = 0
            for name, expected in reference.everything(**inputs).items():
                found = harness.floats(Path(folder, name).read_bytes())
                errors = [abs(a - b) for a, b in zip(found, expected, strict=True)]
                self.assertTrue(all(e < 1e-4 for e in errors), f"{name}, seed {seed}")
                worst = max(worst, *errors)
        print(f"largest error {worst:.1e}", end=" ", file=sys.stderr)

    def check_algorithms(self, listing):
        """A wrong stride or offset in the array of structs breaks each of these."""
        rows = [[float(word) for word in line.split()] for line in listing.splitlines()]
        self.assertEqual(sorted(row[0] for row in rows), list(range(8)), listing)
        working = [row for row in rows if row[1] == 0]
        times = [time for _, _, time, _, _ in working]
        self.assertGreater(len(working), 1, listing)
        self.assertEqual(times, sorted(times), listing)
        self.assertTrue(all(0 < time < 1000 for time in times), listing)
        for _, _, _, memory, asked_separately in working:
            self.assertEqual(memory, asked_separately, listing)
