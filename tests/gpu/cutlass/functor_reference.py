"""What each default functor must compute, by NumPy. The host's tests use this too."""

import itertools
from dataclasses import dataclass

import numpy as np

# An entry's suffix: its element type, and how many elements make one value.
TYPES = {
    "f32": (np.float32, 1),
    "f16": (np.float16, 1),
    "cf32": (np.complex64, 1),
    "f32x4": (np.float32, 4),
    "f16x8": (np.float16, 8),
    "u32": (np.uint32, 1),
    "u64": (np.uint64, 1),
}
REAL = ("f32", "f16", "f32x4", "f16x8")
OPERATIONS = {
    "plus": (2, np.add, (*REAL, "cf32")),
    "minus": (2, np.subtract, (*REAL, "cf32")),
    "multiplies": (2, np.multiply, (*REAL, "cf32")),
    "divides": (2, np.divide, (*REAL, "cf32")),
    "negate": (1, np.negative, REAL),
    "multiply_add": (3, lambda a, b, c: a * b + c, (*REAL, "cf32")),
    "maximum": (2, np.maximum, REAL),
    "minimum": (2, np.minimum, REAL),
    "xor_add": (3, lambda a, b, c: (a ^ b) + c, ("u32", "u64")),
}


@dataclass(frozen=True)
class Case:
    operation: str
    suffix: str
    scalars: tuple[bool, ...]

    @property
    def name(self):
        shapes = ["scalar" if each else "array" for each in self.scalars]
        shapes = shapes if any(self.scalars) else []
        return "_".join(["cutlass", self.operation, self.suffix, *shapes])

    def operands(self, random, n):
        dtype, width = TYPES[self.suffix]
        sizes = [1 if scalar else n * width for scalar in self.scalars]
        return [draw(random, dtype, size) for size in sizes]

    def argument(self, ctype, operand):
        """A scalar, as the struct or the float that its parameter is."""
        return ctype.from_buffer_copy(operand.tobytes())

    def check(self, operands, found, *, on_gpu=False):
        """Exact, except where two roundings may be one, or a GPU divides halves."""
        expected = OPERATIONS[self.operation][1](*operands)
        approximate = self.suffix == "cf32" or (on_gpu and self.operation == "divides")
        if self.operation == "multiply_add" or approximate:
            # Two units in the last place of the largest result that `draw` allows.
            largest = 16 if self.suffix == "cf32" else 4
            tolerance = 2 * largest * np.finfo(expected.dtype).eps
            np.testing.assert_allclose(found, expected, 0, tolerance, err_msg=self.name)
        else:
            np.testing.assert_array_equal(found, expected, err_msg=self.name)


def draw(random, dtype, size):
    if np.issubdtype(dtype, np.integer):
        return random.integers(np.iinfo(dtype).max, size=size, dtype=dtype)
    parts = random.uniform(0.5, 2, (2, size)) * random.choice([-1, 1], (2, size))
    is_complex = np.issubdtype(dtype, np.complexfloating)
    return (parts[0] + 1j * parts[1] if is_complex else parts[0]).astype(dtype)


def cases(package, where):
    """Every function of the package that ends in `where`; none may be left over."""
    offered = {name for name in dir(package) if name.endswith(f"_{where}")}
    found = [
        Case(operation, suffix, scalars)
        for operation, (count, _, suffixes) in OPERATIONS.items()
        for suffix in suffixes
        for scalars in itertools.product([False, True], repeat=count)
        if f"{Case(operation, suffix, scalars).name}_{where}" in offered
        or not any(scalars)
        or (sum(scalars) == 1 < count and "x" in suffix)
    ]
    assert {f"{each.name}_{where}" for each in found} == offered
    return found


def parameter_types(package, function):
    return package._library.signatures[function][1][1:]
