import ctypes
import unittest

import cublas_sys
import cublaslt_sys as lt_sys
import cuda_sys
import cudart_sys
import nccl_sys
import numpy as np
from cublas_sys import checked as cublas
from cublaslt_sys import checked as lt
from cuda_sys import checked as cuda
from cudart_sys import checked as cudart
from cudart_sys.checked import DeviceBuffer
from nccl_sys import checked as nccl
from nvrtc_sys import checked as nvrtc

N, T = cublas_sys.CUBLAS_OP_N, cublas_sys.CUBLAS_OP_T
F32, F64 = cudart_sys.CUDA_R_32F, cudart_sys.CUDA_R_64F
KERNEL = """extern "C" __global__ void axpb(float *x, short a, double b) {
    x[threadIdx.x] = a * x[threadIdx.x] + b;
}"""
RANDOM = np.random.default_rng(0)


def random(*shape, dtype="f4"):
    return RANDOM.standard_normal(shape).astype(dtype)


def fetched(buffer, *shape, dtype="f4"):
    return buffer.download(np.empty(shape, dtype))


def near(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4)


def compiled(get):
    device = cudart.get_device_properties(0)
    with nvrtc.Program(KERNEL, "axpb.cu", [], []) as program:
        nvrtc.compile_program(program, [f"-arch=sm_{device.major}{device.minor}"])
        return get(program)


def setUpModule():
    cuda.init(0)
    cuda.ctx_set_current(cuda.device_primary_ctx_retain(cuda.device_get(0)))


class Kernels(unittest.TestCase):
    def test_the_runtime_launches_and_captures(self):
        x, stream = random(32), cudart.Stream()
        on_device = DeviceBuffer.of(x)
        with cudart.Library(compiled(nvrtc.get_cubin)) as library:
            kernel = cudart.library_get_kernel(library, "axpb")
        grid, block = cudart_sys.dim3(1, 1, 1), cudart_sys.dim3(32, 1, 1)
        arguments = [on_device, np.int16(-3), ctypes.c_double(0.5)]
        cudart.stream_begin_capture(stream, cudart_sys.cudaStreamCaptureModeGlobal)
        cudart.launch_kernel(kernel, grid, block, arguments, 0, stream)
        graph = cudart.graph_instantiate(cudart.stream_end_capture(stream), 0)
        near(fetched(on_device, 32), x)
        start, end = cudart.Event(), cudart.Event()
        cudart.event_record(start, stream)
        cudart.graph_launch(graph, stream)
        cudart.graph_launch(graph, stream)
        cudart.event_record(end, stream)
        found = np.empty_like(x)
        down = cudart_sys.cudaMemcpyDeviceToHost
        cudart.memcpy_async(found, on_device, x.nbytes, down, stream)
        cudart.stream_synchronize(stream)
        near(found, 9 * x - 1)
        self.assertGreater(cudart.event_elapsed_time(start, end), 0)

    def test_the_driver_launches(self):
        x, stream = random(32), cuda.Stream(0)
        on_device = cuda.DeviceBuffer.of(x)
        module = cuda.module_load_data(compiled(nvrtc.get_ptx))
        kernel = cuda.module_get_function(module, "axpb")
        self.assertEqual(cuda.func_get_name(kernel), "axpb")
        arguments = [on_device, ctypes.c_short(2), np.float64(1)]
        cuda.stream_begin_capture(stream, cuda_sys.CU_STREAM_CAPTURE_MODE_GLOBAL)
        cuda.launch_kernel(kernel, 1, 1, 1, 32, 1, 1, 0, stream, arguments)
        graph = cuda.graph_instantiate_with_flags(cuda.stream_end_capture(stream), 0)
        cuda.graph_launch(graph, stream)
        cuda.stream_synchronize(stream)
        near(fetched(on_device, 32), 2 * x + 1)
        with self.assertRaises(cuda.NotFoundError):
            cuda.module_get_function(module, "absent")

    def test_the_driver_launches_a_kernel_of_a_library_between_events(self):
        x, stream = random(32), cuda.Stream(cuda_sys.CU_STREAM_NON_BLOCKING)
        on_device, start, end = DeviceBuffer.of(x), cuda.Event(0), cuda.Event(0)
        cuda.ctx_synchronize()
        library = cuda.library_load_data(compiled(nvrtc.get_cubin))
        kernel = cuda.kernel_get_function(cuda.library_get_kernel(library, "axpb"))
        arguments = [on_device, np.int16(5), ctypes.c_double(-2)]
        cuda.event_record(start, stream)
        cuda.launch_kernel(kernel, 1, 1, 1, 32, 1, 1, 0, stream, arguments)
        cuda.event_record(end, stream)
        cuda.event_synchronize(end)
        near(fetched(on_device, 32), 5 * x - 2)
        self.assertGreater(cuda.event_elapsed_time(start, end), 0)

    def test_a_refused_launch_is_an_error(self):
        library = cudart.Library(compiled(nvrtc.get_cubin))
        kernel = cudart.library_get_kernel(library, "axpb")
        one, too_many = cudart_sys.dim3(1, 1, 1), cudart_sys.dim3(4096, 1, 1)
        arguments = [DeviceBuffer(4), np.int16(0), np.float64(0)]
        with self.assertRaisesRegex(
            cudart.CudartError, "cudaLaunchKernel.*cudaErrorInvalid"
        ):
            cudart.launch_kernel(kernel, one, too_many, arguments, 0, None)
        with self.assertRaises(cudart.CudartError):
            cudart.get_last_error()
        cudart.get_last_error()


class Memory(unittest.TestCase):
    def test_copies_and_fills_stay_within_a_buffer(self):
        x, stream = np.arange(64, dtype="u1"), cudart.Stream()
        source, target = DeviceBuffer.of(x), DeviceBuffer(64)
        across = cudart_sys.cudaMemcpyDeviceToDevice
        cudart.memcpy_async(target, source, 64, across, stream)
        cudart.memset_async(target, 7, 16, stream)
        with self.assertRaisesRegex(ValueError, "64 bytes.*65"):
            cudart.memset_async(target, 9, 65, stream)
        self.assertEqual(list(fetched(target, 64, dtype="u1")), [7] * 16 + list(x[16:]))

    def test_closing_a_buffer_frees_it(self):
        with DeviceBuffer(1 << 26) as buffer:
            address = buffer.address
            kind = cudart.pointer_get_attributes(address).type
            self.assertEqual(kind, cudart_sys.cudaMemoryTypeDevice)
        kind = cudart.pointer_get_attributes(address).type
        self.assertEqual(kind, cudart_sys.cudaMemoryTypeUnregistered)
        with self.assertRaisesRegex(ValueError, "closed"):
            cudart.memset(buffer, 0, 1)

    def test_nothing_and_too_much(self):
        self.assertEqual(fetched(DeviceBuffer.of(random(0)), 0).size, 0)
        with self.assertRaises(cudart.MemoryAllocationError):
            DeviceBuffer(1 << 50)
        with self.assertRaises(cudart.MemoryAllocationError):
            cudart.get_last_error()


class Algebra(unittest.TestCase):
    """A matrix of NumPy's is the transpose of the one that cuBLAS sees."""

    def setUp(self):
        self.handle, self.stream = cublas.Handle(), cudart.Stream()
        cublas.set_stream(self.handle, self.stream)

    def test_a_product_in_each_pointer_mode(self):
        a, b, c = random(5, 4), random(3, 4), random(3, 5)
        on_a, on_b, on_c = map(DeviceBuffer.of, (a, b, c))
        shape = self.handle, T, N, 5, 3, 4
        cublas.sgemm(*shape, 2, on_a, 4, on_b, 4, 0.5, on_c, 5)
        near(fetched(on_c, 3, 5), 2 * b @ a.T + 0.5 * c)
        with self.assertRaisesRegex(ValueError, "a has 80 bytes"):
            cublas.sgemm(*shape, 2, on_a, 5, on_b, 4, 0.5, on_c, 5)
        cublas.set_pointer_mode(self.handle, cublas_sys.CUBLAS_POINTER_MODE_DEVICE)
        with self.assertRaisesRegex(ValueError, "MODE_DEVICE.*MODE_HOST"):
            cublas.sgemm(*shape, 2, on_a, 4, on_b, 4, 0.5, on_c, 5)
        three, zero = (DeviceBuffer.of(np.array([e], "f4")) for e in (3, 0))
        cublas.sgemm_on_device(*shape, three, on_a, 4, on_b, 4, zero, on_c, 5)
        near(fetched(on_c, 3, 5), 3 * b @ a.T)

    def test_a_factor_has_the_compute_type(self):
        for dtype, kind, compute in (
            ("f8", F64, cublas_sys.CUBLAS_COMPUTE_64F),
            ("c16", cudart_sys.CUDA_C_64F, cublas_sys.CUBLAS_COMPUTE_64F),
            ("f4", F32, cublas_sys.CUBLAS_COMPUTE_32F),
        ):
            a = random(4, 4, dtype=dtype)
            on_a, on_c = DeviceBuffer.of(a), DeviceBuffer.of(a)
            inputs = 1.5, on_a, kind, 4, on_a, kind, 4, -1, on_c, kind, 4
            algorithm = cublas_sys.CUBLAS_GEMM_DEFAULT
            cublas.gemm_ex(self.handle, N, N, 4, 4, 4, *inputs, compute, algorithm)
            near(fetched(on_c, 4, 4, dtype=dtype), 1.5 * a @ a - a)

    def test_results_on_the_host(self):
        x = random(9)
        on_x = DeviceBuffer.of(x)
        near(cublas.sdot(self.handle, 9, on_x, 1, on_x, 1), x @ x)
        near(cublas.nrm2_ex(self.handle, 9, on_x, F32, 1, F32, F32), (x @ x) ** 0.5)
        self.assertEqual(cublas.isamax(self.handle, 9, on_x, 1), abs(x).argmax() + 1)

    def test_a_result_on_the_device(self):
        x = random(9)
        on_x, result = DeviceBuffer.of(x), DeviceBuffer(4)
        cublas.set_pointer_mode(self.handle, cublas_sys.CUBLAS_POINTER_MODE_DEVICE)
        cublas.sdot_on_device(self.handle, 9, on_x, 1, on_x, 1, result)
        near(fetched(result, 1), x @ x)

    def test_vectors_with_steps_and_a_complex_factor(self):
        x, y = random(7, dtype="c8"), random(4, dtype="c8")
        on_x, on_y = DeviceBuffer.of(x), DeviceBuffer.of(y)
        cublas.caxpy(self.handle, 4, cudart_sys.float2(1, 2), on_x, -2, on_y, 1)
        near(fetched(on_y, 4, dtype="c8"), (1 + 2j) * x[::-2] + y)

    def test_a_batch(self):
        a = random(2, 3, 3)
        on_a, on_c = DeviceBuffer.of(a), DeviceBuffer(a.nbytes)
        starts = (np.array([0, 36], "u8") + each.address for each in (on_a, on_c))
        of_a, of_c = map(DeviceBuffer.of, starts)
        cublas.sgemm_batched(
            self.handle, N, N, 3, 3, 3, 1, of_a, 3, of_a, 3, 0, of_c, 3, 2
        )
        near(fetched(on_c, 2, 3, 3), a @ a)

    def test_a_product_with_heuristics(self):
        self.check_heuristics(lt.matmul, lt_sys.CUBLASLT_POINTER_MODE_HOST, 0.1, 0)

    def test_a_product_with_heuristics_and_factors_on_the_device(self):
        factors = (DeviceBuffer.of(np.array([each], "f8")) for each in (0.1, 0))
        mode = lt_sys.CUBLASLT_POINTER_MODE_DEVICE
        self.check_heuristics(lt.matmul_on_device, mode, *factors)

    def check_heuristics(self, matmul, mode, alpha, beta):
        a, b = random(8, 16, dtype="f8"), random(4, 16, dtype="f8")
        on_a, on_b, on_d = DeviceBuffer.of(a), DeviceBuffer.of(b), DeviceBuffer(256)
        handle, room = lt.Handle(), DeviceBuffer(1 << 20)
        product = lt.MatmulDesc(lt_sys.CUBLAS_COMPUTE_64F, F64)
        transposed = lt_sys.CUBLASLT_MATMUL_DESC_TRANSA
        lt.matmul_desc_set_attribute(product, transposed, ctypes.c_int32(T))
        where = lt_sys.CUBLASLT_MATMUL_DESC_POINTER_MODE
        lt.matmul_desc_set_attribute(product, where, ctypes.c_int32(mode))
        of_a, of_b, of_d = (
            lt.MatrixLayout(F64, rows, columns, rows)
            for rows, columns in ((16, 8), (16, 4), (8, 4))
        )
        wish, most = lt.MatmulPreference(), ctypes.c_uint64(room.bytes)
        limit = lt_sys.CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES
        lt.matmul_preference_set_attribute(wish, limit, most)
        layouts = of_a, of_b, of_d, of_d
        best, *_ = lt.matmul_algo_get_heuristic(handle, product, *layouts, wish, 3)
        matmul(
            *(handle, product, alpha, on_a, of_a, on_b, of_b, beta, on_d, of_d),
            *(on_d, of_d, best.algo, room, room.bytes, self.stream),
        )
        near(fetched(on_d, 4, 8, dtype="f8"), 0.1 * b @ a.T)


class Collectives(unittest.TestCase):
    def test_one_rank(self):
        x, stream = random(64), cudart.Stream()
        sent, received = DeviceBuffer.of(x), DeviceBuffer(x.nbytes)
        with nccl.Comm(1, nccl.get_unique_id(), 0) as comm:
            self.assertEqual(nccl.comm_count(comm), 1)
            how = nccl_sys.ncclFloat32, nccl_sys.ncclSum, comm, stream
            with self.assertRaisesRegex(ValueError, "256 bytes.*260"):
                nccl.all_reduce(sent, received, 65, *how)
            nccl.all_reduce(sent, received, 64, *how)
            cudart.stream_synchronize(stream)
        near(fetched(received, 64), x)
