"""Other libraries' streams, and how a call waits for an array's, on a fake driver."""

import ctypes
import importlib
import shutil
from importlib.metadata import distribution
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tests.support import build_library
from tests.support.arrays import Exported, array_with, memory, objects, streams
from tests.support.checked import checked, cudnn

driver_module = importlib.import_module(f"{checked.__name__}._driver")
Stream = cudnn.cudaStream_t
A, B = 0xA0000000001, 0xB0000000002  # Wider than an int, and of two contexts.
RECORD_A, WAIT_B = (
    "record a0000000001 in a0000000000",
    "wait b0000000002 in b0000000000",
)


class Queue(objects.Object):
    """A handle with a stream."""

    def __init__(self, stream):
        self.stream, self.asked = stream, 0

    def _stream(self):
        self.asked += 1
        return self.stream


class Driver:
    def __init__(self, path):
        self.library = ctypes.CDLL(str(path))
        self.contexts = (ctypes.c_void_p * 8).in_dll(self.library, "contexts")
        self.capturing = (ctypes.c_void_p * 2).in_dll(self.library, "capturing")
        self.broken = ctypes.c_void_p.in_dll(self.library, "broken")
        self.contexts[0] = 0x500

    def calls(self):
        for balanced in ("depth", "events"):
            assert ctypes.c_int.in_dll(self.library, balanced).value == 0
        notes = (ctypes.c_char * 4096).in_dll(self.library, "notes")
        return notes.value.decode().splitlines()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Compiled against NVIDIA's header, which gives the symbols their true names."""
    include = distribution("nvidia-cuda-runtime").locate_file("nvidia/cu13/include")
    source = Path(__file__).with_name("stream_driver.c")
    folder = tmp_path_factory.mktemp("stream-driver")
    return build_library(folder, "fake", source, flags=["-I", include])


@pytest.fixture
def driver(built, tmp_path, monkeypatch):
    path = shutil.copy(built, tmp_path)  # Each copy has its own state.
    monkeypatch.setattr(driver_module, "LIBRARY", str(path))
    driver_module.library.cache_clear()
    yield Driver(path)
    driver_module.library.cache_clear()
    driver_module.first_context.cache_clear()


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (None, 0),
        (A, A),
        (Stream(A), A),
        (SimpleNamespace(__cuda_stream__=lambda: (0, A), ptr=B), A),
        (SimpleNamespace(cuda_stream=A), A),
        (SimpleNamespace(cuda_stream=0), 0),
        (SimpleNamespace(ptr=A), A),
    ],
)
def test_a_stream_comes_in_any_librarys_form(value, expected):
    assert streams.stream(value, Stream, "s") == Stream(expected)


@pytest.mark.parametrize(
    "value",
    [
        1.0,
        True,
        cudnn.cudnnHandle_t(A),
        SimpleNamespace(ptr="0"),
        SimpleNamespace(cuda_stream=None),
        SimpleNamespace(ptr=A, __cuda_array_interface__={}),
    ],
)
def test_what_is_no_stream_is_refused(value):
    with pytest.raises(TypeError, match="s must be an address, a cudaStream_t or"):
        streams.stream(value, Stream, "s")


def test_a_stream_must_fit_a_pointer():
    with pytest.raises(OverflowError, match="s is -1"):
        streams.stream(SimpleNamespace(ptr=-1), Stream, "s")
    with pytest.raises(OverflowError, match="the stream of x is -1"):
        memory.address(array_with(4, stream=-1), "x")


@pytest.mark.parametrize("holder", [Queue, Stream])
@pytest.mark.parametrize(
    ("producer", "consumer", "calls"),
    [
        (None, B, []),
        (A, A, []),
        (1, 0, []),
        (0, 0, []),
        (2, 0, []),
        (1, 2, []),
        (A, B, [RECORD_A, WAIT_B]),
        (A, 0, [RECORD_A, "wait 1 in 500"]),
        (A, 2, [RECORD_A, "wait 2 in 500"]),
        (1, B, ["record 1 in 500", WAIT_B]),
        (0, B, ["record 1 in 500", WAIT_B]),
        (2, B, ["record 2 in 500", WAIT_B]),
    ],
)
def test_a_call_waits_for_another_stream(driver, holder, producer, consumer, calls):
    memory.address(array_with(4, stream=producer), "x", on=holder(consumer))
    assert driver.calls() == calls


def test_the_host_waits_when_the_calls_stream_is_unknown(driver):
    memory.address(array_with(4, stream=A), "x")
    assert driver.calls() == ["synchronize a0000000001 in a0000000000"]


def test_a_new_thread_uses_the_first_device(driver):
    driver.contexts[0] = None
    memory.address(array_with(4, stream=1), "x")
    assert driver.calls() == ["synchronize 1 in 100"]


@pytest.mark.parametrize(
    ("captured", "producer", "on", "calls"),
    [
        ((B, None), 1, Stream(B), []),
        ((B, None), A, Stream(B), []),
        ((A, None), A, Stream(0), []),
        ((A, None), A, None, []),
        ((A, B), A, Stream(B), [RECORD_A, WAIT_B]),
    ],
)
def test_no_wait_crosses_the_edge_of_a_capture(driver, captured, producer, on, calls):
    driver.capturing[:] = captured
    memory.address(array_with(4, stream=producer), "x", on=on)
    assert driver.calls() == calls


def test_a_handle_is_asked_only_when_the_array_names_a_stream():
    queue = Queue(A)
    for value in (4096, array_with(4), array_with(4, stream=None)):
        memory.address(value, "x", on=queue)
    assert queue.asked == 0
    memory.address(array_with(4, stream=A), "x", on=queue)
    assert queue.asked == 1


def test_a_failure_names_the_array_and_leaks_nothing(driver):
    driver.broken.value = A
    message = "stream of x: cuEventRecord returned CUDA_ERROR_INVALID_HANDLE"
    with pytest.raises(RuntimeError, match=message):
        memory.address(array_with(4, stream=A), "x", on=Stream(B))
    assert driver.calls() == []


def test_a_missing_driver_is_named(driver, monkeypatch, tmp_path):
    monkeypatch.setattr(driver_module, "LIBRARY", str(tmp_path / "libabsent.so"))
    with pytest.raises(RuntimeError, match=r"stream of x: .*libabsent\.so"):
        memory.address(array_with(4, stream=A), "x")


@pytest.mark.parametrize("versioned", [True, False])
@pytest.mark.parametrize(
    ("on", "told", "calls"),
    [
        (Queue(B), B, []),
        (Queue(0), 1, []),
        (Stream(2), 1, []),
        (None, 1, ["synchronize 1 in 500"]),
    ],
)
def test_dlpack_is_told_the_calls_stream(driver, versioned, on, told, calls):
    exported = Exported(np.zeros(4), versioned=versioned)
    memory.address(exported, "x", on=on)
    assert (exported.streams, driver.calls()) == ([told], calls)


@pytest.mark.parametrize(
    ("entries", "told"),
    [
        ({"data": (64, True)}, [B]),  # JAX.
        ({"data": (64, False)}, []),  # PyTorch.
        ({"data": (64, True), "stream": None}, []),
    ],
)
def test_an_immutable_array_that_names_no_stream_is_told_too(entries, told):
    both = Exported(np.zeros(4))
    both.__cuda_array_interface__ = array_with(4, **entries).__cuda_array_interface__
    assert memory.address(both, "x", on=Queue(B)) == 64
    assert both.streams == told
