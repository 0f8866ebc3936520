"""Every default GEMM and some variants, against NumPy; and what they must refuse."""

import unittest

import cutlass_sys as cutlass
import elsewhere_sys as elsewhere
import numpy as np
import variants_sys as variants
from gemm_problem import Kernel, Problem
from gpu_arrays import is_hopper, new_stream, synchronize, upload

F16, F32 = np.float16, np.float32
PLANAR = Kernel(cutlass, "gemm_planar_f16", F16, F16, planar=True)
HOPPER = Kernel(cutlass, "gemm_f16_sm90", F16, F16)
HALVES = [Kernel(cutlass, "gemm_f16", F16, F16), PLANAR, *[HOPPER] * is_hopper()]
SPLITTING = [
    Kernel(variants, "column_major", F32, F32, "crc"),
    Kernel(variants, "universal", F16, F32, "rcc"),
]
KERNELS = [Kernel(cutlass, "gemm_f32", F32, F32), *HALVES, *SPLITTING]


class Case(unittest.TestCase):
    def problems(self, kernels, size=(136, 72, 200)):
        for kernel in kernels:
            yield Problem(kernel, *size, batch=3 if kernel.planar else 1)

    def assert_refused(self, problem, status, words):
        for call in (("can_implement",), ("run", None, 0, None)):
            found = problem.call(*call)
            message = problem.kernel.package.cutlass_last_error().decode()
            self.assertEqual(found.name, f"cutlass_Status_kError{status}", message)
            self.assertIn(words, message)
        synchronize()
        self.assertTrue(problem.is_untouched())


class Results(Case):
    def test_each_matches_numpy(self):
        for size in ((8, 8, 8), (136, 72, 200), (1032, 776, 520)):
            for problem in self.problems(KERNELS, size):
                with self.subTest(problem.kernel.name, size=size):
                    problem.run_and_check(new_stream(problem.kernel.package))

    def test_sizes_that_no_alignment_constrains(self):
        Problem(KERNELS[0], 131, 67, 3).run_and_check()
        for kernel in HALVES:
            Problem(kernel, 131, 72, 24).run_and_check()

    def test_scalars_on_the_gpu(self):
        for problem in self.problems(KERNELS):
            problem.arguments.pointer_mode = (
                cutlass.cutlass_library_ScalarPointerMode_kDevice
            )
            problem.point_to_scalars(upload(problem.scalars))
            problem.run_and_check()

    def test_without_c(self):
        for problem in self.problems(KERNELS):
            problem.arguments.C = None
            self.assert_refused(problem, "InvalidProblem", "beta must be 0")
            problem.scalars[1] = 0
            problem.run_and_check()

    def test_in_place(self):
        for problem in self.problems(KERNELS):
            problem.arguments.D = problem.arguments.C
            problem.run_and_check()

    def test_one_b_for_a_whole_batch(self):
        (problem,) = self.problems([PLANAR])
        b = problem.matrices["B"]
        problem.configuration.batched_stride_B, b.steps = 0, (0, *b.steps[1:])
        problem.run_and_check()

    def test_split_k_in_a_workspace(self):
        for problem in self.problems(SPLITTING, (136, 72, 1024)):
            problem.configuration.split_k_slices = 4
            self.assertGreater(problem.workspace_size(), 0)
            status = problem.call("run", None, 0, None)
            self.assertEqual(status.name, "cutlass_Status_kErrorWorkspaceNull")
            problem.run_and_check(new_stream(variants))

    def test_an_empty_problem_does_nothing(self):
        for problem in self.problems(KERNELS):
            problem.configuration.problem_size.m = 0
            problem.succeed(problem.call("run", None, 0, None))
            self.assertTrue(problem.is_untouched())


class Refusals(Case):
    def test_a_misaligned_pointer(self):
        for name in "ABCD":
            for problem in self.problems(HALVES):
                setattr(problem.arguments, name, problem.matrices[name].address + 8)
                self.assert_refused(problem, "MisalignedOperand", f"{name} is at")

    def test_a_misaligned_stride(self):
        planar = [f"{kind}_stride_{m}" for kind in ("imag", "batched") for m in "ABCD"]
        for name in ("lda", "ldb", "ldc", "ldd", *planar):
            for problem in self.problems([PLANAR] if name in planar else HALVES):
                stride = getattr(problem.configuration, name) - 4
                setattr(problem.configuration, name, stride)
                self.assert_refused(problem, "MisalignedOperand", f"{name} is {stride}")

    def test_a_misaligned_size(self):
        for name in "nk":
            for problem in self.problems(HALVES):
                setattr(problem.configuration.problem_size, name, 60)
                self.assert_refused(problem, "MisalignedOperand", f"{name} is 60")

    def test_a_stride_shorter_than_a_row(self):
        for problem in self.problems(KERNELS):
            problem.configuration.lda = 8
            self.assert_refused(problem, "InvalidLayout", "lda is 8")

    def test_results_that_would_overlap(self):
        for name in ("imag_stride_D", "batched_stride_D"):
            (problem,) = self.problems([PLANAR])
            setattr(problem.configuration, name, 64)
            self.assert_refused(problem, "InvalidLayout", f"{name} is 64")

    def test_code_for_another_gpu(self):
        (problem,) = self.problems([Kernel(elsewhere, "column_major", F32, F32, "crc")])
        self.assert_refused(problem, "ArchMismatch", "not built for this GPU")

    @unittest.skipIf(is_hopper(), "this GPU is a Hopper")
    def test_hoppers_kernel_on_another_gpu(self):
        (problem,) = self.problems([HOPPER])
        self.assert_refused(problem, "ArchMismatch", "sm_90")
