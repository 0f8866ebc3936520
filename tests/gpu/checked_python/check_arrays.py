"""Real arrays and streams of PyTorch, CuPy and JAX, and races that a wait must win."""

import importlib
import os
import unittest
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import cudnn_sys as cudnn
from common import TYPES, Case, described, garbage, host, randn, torch
from cudnn_sys import checked
from cudnn_sys.checked import _memory

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # JAX would take most of the GPU.

SHAPE = (2, 3, 4, 5)
DELAY = 1 << 29  # Cycles: about a third of a second.


def library(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        raise unittest.SkipTest(f"{name} is not installed") from None


def descriptor(dtype=torch.float32):
    return described(torch.empty(SHAPE, dtype=dtype))[0]


def through_dlpack(array):
    """The array without its CUDA Array Interface."""
    return SimpleNamespace(
        __dlpack__=array.__dlpack__, __dlpack_device__=array.__dlpack_device__
    )


def store_in_a_pack(array):
    pack = checked.BackendDescriptor(cudnn.CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
    pack.set_i64(cudnn.CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, [1])
    pack.set_pointer(cudnn.CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, [array])
    pack.finalize()


class Types(Case):
    def test_each_type_passes_only_for_its_own_descriptor(self):
        others = [torch.int64, torch.bool, torch.complex64, torch.float8_e4m3fn]
        for said in TYPES:
            for held in {*TYPES, *others} - {said, torch.int8}:
                x = torch.empty(4096, dtype=held, device="cuda")
                for given in (x, through_dlpack(x)):
                    with (
                        self.subTest(said=said, held=held),
                        self.assertRaisesRegex(TypeError, "but its descriptor says"),
                    ):
                        checked.set_tensor(self.handle, descriptor(said), given, 1)

    def test_both_protocols_and_bytes_reach_the_same_memory(self):
        for dtype in (torch.float16, torch.bfloat16, torch.float32, torch.float64):
            x = torch.zeros((2, *SHAPE), dtype=dtype, device="cuda")
            forms = (x[1], through_dlpack(x[1]), x[1].view(torch.uint8))
            for number, given in enumerate(forms, 1):
                checked.set_tensor(self.handle, descriptor(dtype), given, number)
                self.assertEqual(x[1].float().unique().tolist(), [number])
                self.assertFalse(x[0].any())

    def test_fp8_reaches_the_graph_api(self):
        for dtype in (torch.float8_e4m3fn, torch.float8_e5m2):
            x = randn(64).to(dtype)[16:]
            store_in_a_pack(x)
            # cuDNN cannot read a pack's pointers back.
            self.assertEqual(_memory.address(x, "x", size=48), x.data_ptr())

    def test_pinned_memory_is_host_memory(self):
        pinned = torch.zeros(SHAPE).pin_memory()
        with self.assertRaisesRegex(TypeError, "not a host Tensor"):
            checked.set_tensor(self.handle, descriptor(), pinned, 1)

    def test_dlpack_holds_nothing_back(self):
        before = torch.cuda.memory_allocated()
        checked.set_tensor(self.handle, descriptor(), through_dlpack(randn(*SHAPE)), 1)
        self.assertLessEqual(torch.cuda.memory_allocated(), before)

    def test_a_reversed_cupy_array(self):
        x = library("cupy").zeros((2, 120), "f4")[:, ::-1]
        for given in (x, through_dlpack(x)):
            with self.assertRaisesRegex(ValueError, "negative stride"):
                checked.set_tensor(self.handle, descriptor(), given, 1)

    def test_jax_is_read_and_never_written(self):
        numpy = library("jax.numpy")
        for name in ("float32", "bfloat16"):
            x = numpy.arange(120, dtype=name)
            yd, y = described(garbage(randn(*SHAPE, dtype=getattr(torch, name))))
            checked.transform_tensor(self.handle, 1, yd, x, 0, yd, y)
            self.assertEqual(y.flatten().tolist(), list(range(120)))
            with self.assertRaisesRegex(ValueError, "y is read-only"):
                checked.set_tensor(self.handle, yd, x, 1)


class Races(Case):
    """An array is filled late on one stream, and copied at once on another."""

    def setUp(self):
        self.stream, self.handle = torch.cuda.Stream(), checked.Handle()
        checked.set_stream(self.handle, self.stream)
        self.layout, self.y = described(randn(*SHAPE))
        # Loading a kernel waits for the whole device, which would hide the race.
        self.copy(self.y.clone())
        torch.cuda._sleep(1)
        torch.cuda.synchronize()

    def copy(self, x):
        checked.transform_tensor(self.handle, 1, self.layout, x, 0, self.layout, self.y)

    def race(self, x, stream, consume):
        """What `consume` copied of `x`: 1 if it waited for `stream`, and else 0."""
        x.fill_(0)
        self.y.fill_(-1)
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            torch.cuda._sleep(DELAY)
            x.fill_(1)
            consume()
        self.host_waited = stream.query()
        torch.cuda.synchronize()
        return self.y.unique().item()

    def cupy_race(self, consume, *, default_stream=False):
        cupy = library("cupy")
        x = randn(*SHAPE)
        array = cupy.asarray(x)
        if default_stream:
            return self.race(x, torch.cuda.default_stream(), lambda: consume(array))
        with cupy.cuda.Stream(non_blocking=True) as stream:
            same = torch.cuda.ExternalStream(stream.ptr)
            return self.race(x, same, lambda: consume(array))

    def test_an_address_loses_the_race(self):
        self.assertEqual(self.cupy_race(lambda x: self.copy(x.data.ptr)), 0)

    def test_the_interfaces_stream_is_waited_for_on_the_device(self):
        for default_stream in (False, True):
            found = self.cupy_race(self.copy, default_stream=default_stream)
            self.assertEqual((found, self.host_waited), (1, False))

    def test_the_default_stream_waits_too(self):
        checked.set_stream(self.handle, None)
        self.assertEqual(self.cupy_race(self.copy), 1)

    def test_a_thread_without_a_context(self):
        def in_a_new_thread(array):
            interface = array.__cuda_array_interface__
            given = SimpleNamespace(__cuda_array_interface__=interface)
            with ThreadPoolExecutor(1) as pool:
                pool.submit(self.copy, given).result()

        for default_stream in (False, True):
            found = self.cupy_race(in_a_new_thread, default_stream=default_stream)
            self.assertEqual(found, 1)

    def test_the_host_waits_where_only_the_address_is_stored(self):
        def store_and_copy(array):
            store_in_a_pack(array)
            self.copy(array.data.ptr)

        found = self.cupy_race(store_and_copy)
        self.assertEqual((found, self.host_waited), (1, True))

    def test_dlpack_waits(self):
        self.assertEqual(self.cupy_race(lambda x: self.copy(through_dlpack(x))), 1)
        x, stream = randn(*SHAPE), torch.cuda.Stream()
        self.assertEqual(self.race(x, stream, lambda: self.copy(through_dlpack(x))), 1)

    def test_jax_is_waited_for(self):
        jax, numpy = library("jax"), library("jax.numpy")

        @jax.jit
        def slowly(matrix):  # A matrix of 1/n is its own square.
            for _ in range(32):
                matrix = matrix @ matrix
            return matrix[0, :120] * len(matrix)

        matrix = numpy.full((8192, 8192), 1 / 8192, "float32")
        slowly(0 * matrix).block_until_ready()
        x = slowly(matrix)
        self.assertFalse(x.is_ready())
        self.copy(x)
        self.stream.synchronize()
        self.near(self.y, torch.ones(SHAPE))

    def test_a_capture_survives_an_array_of_another_stream(self):
        x, graph = randn(*SHAPE), torch.cuda.CUDAGraph()
        array = library("cupy").asarray(x)
        with torch.cuda.graph(graph, stream=self.stream):
            self.copy(array)
        graph.replay()
        self.near(self.y, host(x))


class Streams(Case):
    def test_streams_without_the_standard_method(self):
        stream = torch.cuda.Stream()
        with checked.Handle() as handle:
            for attribute in ("cuda_stream", "ptr"):
                given = SimpleNamespace(**{attribute: stream.cuda_stream})
                checked.set_stream(handle, None)
                checked.set_stream(handle, given)
                self.assertEqual(int(checked.get_stream(handle)), stream.cuda_stream)
