"""Every default functor and overload on the GPU, against NumPy."""

import unittest

import cutlass_sys as cutlass
import elsewhere_sys as elsewhere
import functor_reference as reference
import numpy as np
from gpu_arrays import RANDOM, download, new_stream, upload

COUNT = 1000 * 256 + 77


class Functors(unittest.TestCase):
    def test_each_matches_numpy(self):
        stream = new_stream(cutlass)
        for case in reference.cases(cutlass, "device"):
            # The second is aligned for the type, but not for a wide load.
            for n, offset in ((COUNT, 0), (1001, 8)):
                with self.subTest(case.name, offset=offset):
                    self.check(case, n, offset, stream)

    def check(self, case, n, offset, stream):
        name, operands = f"{case.name}_device", case.operands(RANDOM, n)
        types = reference.parameter_types(cutlass, name)
        arguments = [
            case.argument(ctype, operand) if scalar else upload(operand, offset)
            for scalar, ctype, operand in zip(
                case.scalars, types, operands, strict=False
            )
        ]
        size = max(map(len, operands))
        before = np.full(size + 64, 99, operands[0].dtype)
        out = upload(before, offset)
        status = getattr(cutlass, name)(*arguments, out, n, stream)
        self.assertEqual(status, 0, cutlass.cutlass_last_error())
        after = download(out, before)
        case.check(operands, after[:size], on_gpu=True)
        np.testing.assert_array_equal(after[size:], before[size:])

    def test_a_misaligned_pointer_is_refused(self):
        memory = upload(np.zeros(64, np.float16))
        status = cutlass.cutlass_plus_f16x8_device(memory, memory + 2, memory, 1, None)
        self.assertEqual(status.name, "cutlass_Status_kErrorMisalignedOperand")
        self.assertIn(b"rhs is at", cutlass.cutlass_last_error())

    def test_host_memory_is_refused_unless_the_gpu_can_reach_it(self):
        values = np.ones(4, np.float32)
        out = upload(values)
        if cutlass.cutlass_negate_f32_device(values.ctypes.data, out, 4, None):
            self.assertIn(b"that the GPU can reach", cutlass.cutlass_last_error())
            self.assertEqual(cutlass.cutlass_negate_f32_device(out, out, 4, None), 0)
        np.testing.assert_array_equal(download(out, values), -values)

    def test_code_for_another_gpu_is_refused(self):
        memory = upload(np.zeros(4, np.float32))
        status = elsewhere.cutlass_plus_f32_device(memory, memory, memory, 4, None)
        self.assertEqual(status.name, "cutlass_Status_kErrorArchMismatch")
        self.assertIn(b"not built for this GPU", elsewhere.cutlass_last_error())
