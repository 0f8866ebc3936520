"""A random GEMM problem on the GPU, and its solution by NumPy in double precision."""

import ctypes
from dataclasses import dataclass

import harness
import numpy as np
from gpu_arrays import RANDOM, download, upload

PADDING = 8  # Around every row, plane and matrix; it must be neither read nor written.


@dataclass(frozen=True)
class Kernel:
    package: object
    name: str
    inputs: type
    outputs: type
    layouts: str = "rrr"  # Of A, B and both of C and D.
    planar: bool = False

    def function(self, suffix):
        return getattr(self.package, f"cutlass_{self.name}_{suffix}")


class Matrix:
    """A batch of matrices of one or two planes, with NaN between all of their parts."""

    def __init__(self, batch, planes, rows, columns, dtype, layout):
        lines, length = (rows, columns) if layout == "r" else (columns, rows)
        self.ld = length + PADDING
        self.imag_stride = lines * self.ld + PADDING
        self.batched_stride = planes * self.imag_stride + PADDING
        self.flat = np.full(batch * self.batched_stride, np.nan, dtype)
        self.shape = batch, planes, rows, columns
        steps = (self.ld, 1) if layout == "r" else (1, self.ld)
        self.steps = self.batched_stride, self.imag_stride, *steps
        self.view(self.flat)[...] = RANDOM.uniform(-1, 1, self.shape)
        self.address = upload(self.flat)

    def view(self, flat):
        strides = [each * flat.itemsize for each in self.steps]
        return np.lib.stride_tricks.as_strided(flat, self.shape, strides)

    def values(self, flat=None):
        planes = self.view(self.flat if flat is None else flat).astype(np.float64)
        return planes[:, 0] + 1j * planes[:, 1] if self.shape[1] == 2 else planes[:, 0]


class Problem:
    def __init__(self, kernel, m, n, k, batch=1):
        self.kernel, package = kernel, kernel.package
        planes, (a, b, c) = 1 + kernel.planar, kernel.layouts
        self.matrices = {
            "A": Matrix(batch, planes, m, k, kernel.inputs, a),
            "B": Matrix(batch, planes, k, n, kernel.inputs, b),
            "C": Matrix(batch, planes, m, n, kernel.outputs, c),
            "D": Matrix(batch, planes, m, n, kernel.outputs, c),
        }
        self.batch = [batch] if kernel.planar else []
        self.configuration = (
            package.cutlass_GemmPlanarComplexBatchedConfiguration()
            if kernel.planar
            else package.cutlass_library_GemmConfiguration()
        )
        self.configuration.problem_size = package.cutlass_gemm_GemmCoord(m, n, k)
        self.arguments = package.cutlass_library_GemmArguments()
        for name, matrix in self.matrices.items():
            setattr(self.arguments, name, matrix.address)
            setattr(self.configuration, f"ld{name.lower()}", matrix.ld)
            for stride in ("imag_stride", "batched_stride") if kernel.planar else ():
                setattr(self.configuration, f"{stride}_{name}", getattr(matrix, stride))
        scalars = (1.25 - 0.5j, 0.75 + 2j) if kernel.planar else (1.25, -0.75)
        self.scalars = np.array(scalars, np.complex64 if kernel.planar else np.float32)
        self.point_to_scalars(self.scalars.ctypes.data)

    def point_to_scalars(self, address):
        self.arguments.alpha = address
        self.arguments.beta = address + self.scalars.itemsize

    def call(self, suffix, *more):
        given = (self.configuration, self.arguments, *self.batch, *more)
        return self.kernel.function(suffix)(*given)

    def workspace_size(self):
        size = ctypes.c_size_t(1 << 40)
        query = self.kernel.function("workspace_size")
        self.succeed(query(self.configuration, *self.batch, size))
        return size.value

    def succeed(self, status):
        assert status == 0, self.kernel.package.cutlass_last_error()

    def run_and_check(self, stream=None):
        self.succeed(self.call("can_implement"))
        size = self.workspace_size()
        dirty = upload(np.full(size, 255, np.uint8)) if size else None
        self.succeed(self.call("run", dirty, size, stream))
        a, b, c, d = self.matrices.values()
        alpha, beta = self.scalars
        expected = alpha * (a.values() @ b.values()) + beta * c.values()
        after = download(self.arguments.D, d.flat)
        np.testing.assert_array_equal(np.isnan(after), np.isnan(d.flat))
        # One rounding of the result, and sums in single precision.
        rounding = np.finfo(self.kernel.outputs).eps
        sums = 1e-6 * self.configuration.problem_size.k
        np.testing.assert_allclose(d.values(after), expected, rounding, sums)

    def is_untouched(self):
        d = self.matrices["D"]
        return harness.download(d.address, d.flat.nbytes) == d.flat.tobytes()
