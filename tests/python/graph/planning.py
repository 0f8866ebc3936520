"""Real plans for a described device. Only the calls that need a GPU are stand-ins."""

import ctypes
import importlib
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from tests.support.arrays import Exported
from tests.support.checked import c_function, checked, cudnn, device_array, native
from tests.support.graphs import DEVICE

graph = importlib.import_module(f"{cudnn.__name__}.graph")
H200 = graph.Device.from_json(DEVICE.read_bytes())
SHAPE, START = (1, 64, 32), 1 << 40
UIDS = cudnn.CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS
POINTERS = cudnn.CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS
WORKSPACE = cudnn.CUDNN_ATTR_VARIANT_PACK_WORKSPACE


def attention(size=64):
    g = graph.Graph()
    q, k, v = (g.input(shape=(1, 2, 128, size), dtype="float16") for _ in range(3))
    return g, q, k, v


@pytest.fixture(scope="module")
def built():
    g = graph.Graph()
    a = g.input(shape=SHAPE, dtype=np.float16)
    g.relu(g.input(shape=SHAPE, dtype="float16"))  # No output needs it.
    b = g.input(np.zeros((1, 32, 32), np.float16).swapaxes(1, 2))
    return g.build([g.multiply(g.matmul(a, b), 0.3)], device=H200)


@pytest.fixture(scope="module")
def with_workspace():
    g, q, k, v = attention()
    statistics = g.input(shape=(1, 2, 128, 1), dtype="float32")
    o, do = (g.input(shape=q.shape, dtype=q.dtype) for _ in range(2))
    return g.build(g.attention_backward(do, q, k, v, o, statistics), device=H200)


@pytest.fixture
def runs(monkeypatch):
    """What the library is given in the variant pack of each run, and the stream."""
    log, streams, packs = [], [0], {}

    def create(handle):
        handle[0] = cudnn.cudnnHandle_t(64)
        return 0

    def get_stream(handle, stream):
        stream[0] = cudnn.cudaStream_t(streams[-1])
        return 0

    def set_attribute(descriptor, name, tag, count, values):
        """cuDNN cannot read a variant pack back."""
        if name in (UIDS, POINTERS, WORKSPACE):
            found = ctypes.cast(values, ctypes.POINTER(ctypes.c_uint64))[:count]
            packs.setdefault(descriptor, {})[name] = found
        return cudnn.cudnnBackendSetAttribute(descriptor, name, tag, count, values)

    def execute(handle, plan, descriptor):
        time.sleep(0)  # Let other threads in.
        pack = packs.pop(descriptor)
        addresses = dict(zip(pack[UIDS], pack[POINTERS], strict=True))
        log.append(SimpleNamespace(addresses=addresses, stream=streams[-1]))
        (log[-1].workspace,) = pack.get(WORKSPACE, [None])
        return 0

    for name, body in {
        "cudnnCreate": create,
        "cudnnGetStream": get_stream,
        "cudnnSetStream": lambda handle, stream: streams.append(int(stream)) or 0,
        "cudnnBackendSetAttribute": set_attribute,
        "cudnnBackendExecute": execute,
    }.items():
        monkeypatch.setattr(native, name, c_function(cudnn, name, body))
    monkeypatch.setattr(checked.Handle, "_destroy", staticmethod(lambda raw: None))
    return log


@pytest.fixture
def plan(built, runs):
    return graph.Plan.from_json(built.to_json(), device=H200)


def array(*shape, device=0, typestr="<f2", **options):
    made = device_array(*shape or SHAPE, typestr=typestr, **options)
    made.__dlpack_device__ = lambda: (2, device)
    return made


def given(plan, output):
    a, b = plan.inputs
    return {a: 1024, b: 2048, plan.outputs[0]: output}


def test_a_plan_has_only_the_inputs_that_it_needs(built):
    assert [(e.uid, e.strides[1:]) for e in built.inputs] == [
        (1, (32, 1)),
        (4, (1, 32)),
    ]
    assert [(e.shape, e.dtype) for e in built.outputs] == [
        (SHAPE, cudnn.CUDNN_DATA_HALF)
    ]


def test_a_loaded_plan_passes_its_arrays_and_its_scalar(plan, runs):
    plan.run(given(plan, array(strides=(2, 64, 2))), stream=96)
    (run,) = runs
    found = [run.addresses.pop(each.uid) for each in (*plan.inputs, *plan.outputs)]
    assert (found, run.stream) == ([1024, 2048, START], 96)
    (scalar,) = run.addresses.values()
    assert ctypes.c_float.from_address(scalar).value == np.float32(0.3)


def test_any_dlpack_array_will_do(plan, runs):
    output = np.zeros(SHAPE, np.float16)
    plan.run(given(plan, Exported(output)))
    assert runs[0].addresses[plan.outputs[0].uid] == output.ctypes.data


@pytest.mark.parametrize(
    ("output", "error", "message"),
    [
        (None, ValueError, "is missing"),
        (0, ValueError, "is null"),
        (START + 8, ValueError, "is at 0x10000000008, which is not a multiple of 16"),
        (array(address=START + 2), ValueError, "is at .* not a multiple of 16"),
        (array(typestr="<f4"), TypeError, "holds float32, and the plan needs float16"),
        (array(16), ValueError, r"has shape \(16,\), and the plan needs \(1, 64, 32\)"),
        (array(strides=(4096, 2, 128)), ValueError, r"has strides \(2048, 1, 64\)"),
        (array(strides=(4096, 65, 2)), ValueError, r"has strides \(2048, 32.5, 1\)"),
        (array(device=1), ValueError, "is on device 1, and the plan on device 0"),
        (array(read_only=True), ValueError, "is read-only"),
        (Exported(np.zeros(SHAPE, "f2"), versioned=False), ValueError, "is read-only"),
        (Exported(np.zeros(SHAPE, "f2"), code=4), TypeError, "holds bfloat16"),
        (np.zeros(SHAPE, "f2"), TypeError, "must be device memory .* host ndarray"),
        (device_array(*SHAPE, typestr="<f2"), TypeError, "is at .* not device memory"),
    ],
)
def test_a_wrong_array_never_reaches_the_library(plan, runs, output, error, message):
    with pytest.raises(error, match=f"^output 0 {message}"):
        plan.run(given(plan, output))
    assert runs == []


def test_a_buffer_must_only_be_large_enough(plan, runs, monkeypatch):
    class Buffer(importlib.import_module(f"{checked.__name__}._buffer").Buffer):
        _destroy = staticmethod(lambda raw: None)

    monkeypatch.setattr(graph._gpu, "device_of", lambda address: 0)
    plan.run(given(plan, Buffer._owning(START, 4096)))
    assert runs[0].addresses[plan.outputs[0].uid] == START
    with pytest.raises(ValueError, match="has 4095 bytes, and the plan needs 4096"):
        plan.run(given(plan, Buffer._owning(START, 4095)))


def test_missing_and_extra_tensors(plan, built):
    a, b = plan.inputs
    with pytest.raises(ValueError, match="input 1 is missing"):
        plan.run({a: 16, plan.outputs[0]: 16})
    for arrays in ({a: 16, b: 16}, given(plan, 16)):
        with pytest.raises(ValueError, match="is not an input or output of this plan"):
            plan.run(arrays | {built.outputs[0]: 16})
    with pytest.raises(TypeError, match="arrays must map tensors to arrays, not list"):
        plan.run([16, 16, 16])


class Torch:
    """As much of PyTorch's tensor as a run reads."""

    dtype, shape, is_cuda = "torch.float16", SHAPE, True
    strides, device, start = (2048, 32, 1), 0, START

    def __init__(self, **changes):
        vars(self).update(changes)
        self.stride, self.get_device = lambda: self.strides, lambda: self.device
        self.element_size = lambda: 2

    def data_ptr(self):
        return self.start


class Guards:
    def __init__(self, *tensors, **layouts):
        self.expected = self.facts(tensors)

    def facts(self, tensors):
        return [(e.dtype, e.shape, e.strides, e.is_cuda, e.device) for e in tensors]

    def check(self, *tensors):
        return self.facts(tensors) == self.expected


@pytest.mark.parametrize("guards", [{}, {"TensorGuards": Guards}])
@pytest.mark.parametrize(
    "change",
    [
        {"dtype": "torch.bfloat16"},
        {"shape": (1, 32, 32)},
        {"strides": (2048, 1, 64)},
        {"device": 1},
        {"is_cuda": False},
        {"start": START + 2},
        {"start": 0},
    ],
)
def test_no_check_is_skipped_for_pytorch(plan, runs, monkeypatch, guards, change):
    internals = SimpleNamespace(
        _dynamo=SimpleNamespace(guards=SimpleNamespace(**guards)),
        _cuda_getCurrentRawStream=lambda device: 96,
    )
    torch = SimpleNamespace(Tensor=Torch, _C=internals)
    monkeypatch.setitem(sys.modules, "torch", torch)
    arrays = {e: Torch(shape=e.shape, strides=e.strides) for e in plan.inputs}
    (output,) = plan.outputs
    for start in (START, 2 * START):
        plan.run(arrays | {output: Torch(start=start)})
    with pytest.raises((TypeError, ValueError), match=r"^output 0 "):
        plan.run(arrays | {output: Torch(**change)})
    found = [(each.addresses[output.uid], each.stream) for each in runs]
    assert found == [(START, 96), (2 * START, 96)]


def test_the_workspace_is_checked_and_shared_out(with_workspace, runs):
    plan = graph.Plan.from_json(with_workspace.to_json(), device=H200)
    size = plan.workspace_size
    assert size == with_workspace.workspace_size > 0
    arrays = dict.fromkeys((*plan.inputs, *plan.outputs), 16)
    for workspace, message in (
        (None, "is missing"),
        (array(size - 1, typestr="|u1"), f"has {size - 1} bytes, .* needs {size}"),
        (array(size, typestr="|u1", strides=(2,)), "has strides"),
        (array(size, typestr="|u1", read_only=True), "is read-only"),
    ):
        with pytest.raises(ValueError, match=f"the workspace {message}"):
            plan.run(arrays, workspace)
    plan.run(arrays, array(size, typestr="|u1"))
    (run,) = runs
    end = START
    for scratch in plan._signature.scratches:
        assert run.addresses[scratch.uid] == end
        end += scratch.nbytes
    assert run.workspace == end


def test_threads_do_not_mix_their_runs(plan, runs):
    def work(mark):
        plan.run(dict.fromkeys((*plan.inputs, *plan.outputs), mark), stream=mark)

    marks = range(16, 3216, 16)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, marks))
    assert sorted(each.stream for each in runs) == list(marks)
    uids = [each.uid for each in (*plan.inputs, *plan.outputs)]
    assert all(run.addresses[uid] == run.stream for run in runs for uid in uids)


def test_a_plan_loads_however_its_file_was_saved(built):
    fields = json.loads(built.to_json())
    text = "\ufeff" + json.dumps(fields, indent=2).replace("\n", "\r\n")
    for saved in (text, text.encode()):
        loaded = json.loads(graph.Plan.from_json(saved, device=H200).to_json())
        assert loaded["cudnngen"] == fields["cudnngen"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not the JSON of a plan"),
        ("[]", "it is not an object"),
        ("{}", 'has no "cudnngen" entry'),
        ('{"cudnngen": "2;in"}', "has format 2, and needs newer bindings"),
        ('{"cudnngen": "1;in:1:2:0:8:1"}', "damaged entry: 'in:1:2:0:8:1'"),
        ('{"cudnngen": "1;up:1:2:16:8:1"}', "damaged entry"),
        ('{"cudnngen": "1;in:1:2:16:8:1;out:1:2:16:8:1"}', "damaged entry: 'out:1"),
        ('{"cudnngen": "1;out:1:999:16:8:1"}', "damaged entry"),
        ('{"cudnngen": "1;out:1:2:24:8:1"}', "damaged entry"),
        ('{"cudnngen": "1"}', "it has no outputs"),
        ('{"cudnngen": "1;value"}', "damaged entry"),
    ],
)
def test_other_text_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        graph.Plan.from_json(text, device=H200)


def test_a_signature_alone_is_no_plan(built):
    fields = json.loads(built.to_json())
    with pytest.raises(checked.CudnnError):
        graph.Plan.from_json(json.dumps({"cudnngen": fields["cudnngen"]}), device=H200)


def test_a_device_is_saved_as_it_was_loaded():
    assert json.loads(H200.to_json())["multiProcessorCount"] == 132
    with pytest.raises(checked.CudnnError):
        graph.Device.from_json("{}")


def test_the_error_has_the_reason_of_the_library():
    g, q, k, v = attention(size=60)
    with pytest.raises(checked.NotSupportedError, match="not a multiple of 8"):
        g.build([g.attention(q, k, v)], device=H200)


def test_engines_are_limited_by_workspace_and_determinism():
    g = graph.Graph()
    layout = {"shape": (32, 32, 28, 28), "strides": (25088, 1, 896, 32)}
    dy, x = (g.input(**layout, dtype="float16") for _ in range(2))
    dw = g.convolution_backward_filter(dy, x, [32, 32, 3, 3], padding=[1, 1])
    usual = g.build([dw], device=H200).workspace_size
    assert g.build([dw], device=H200, max_workspace=usual - 1).workspace_size < usual
    engine = g.build([dw], device=H200, deterministic=True)._plan.engine_config.engine
    assert cudnn.CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC not in engine.numerical_notes


def test_mistakes_in_building():
    g, q, *_ = attention()
    other, foreign, *_ = attention()
    y = g.relu(q)
    two = g.constant(2.0, 4, cudnn.CUDNN_DATA_FLOAT)
    loose = g.input(shape=q.shape, dtype=q.dtype, alignment=2)
    for mistake, message in (
        (lambda: g.build([], device=H200), "at least one output"),
        (lambda: g.build([q], device=H200), "output 0 is an input"),
        (lambda: g.build([y, two], device=H200), "output 1 is a constant"),
        (lambda: g.attention(loose, q, q), "q must be aligned to 16 bytes, not 2"),
        (lambda: g.input(shape=[1] * 9, dtype="int8"), "needs 1 to 8 axes"),
        (lambda: g.input(shape=[1 << 32] * 2, dtype="int8"), "is too large"),
        (lambda: g.input(shape=[5], dtype="int8", strides=[1 << 62]), "is too large"),
        (lambda: g.build([y, y], device=H200), "output 1 is given twice"),
        (lambda: other.build([y], device=H200), "output 0 belongs to another graph"),
        (lambda: g.relu(foreign), "belongs to another graph"),
        (lambda: g.build([y], device=H200, autotune=True), "autotune needs a GPU"),
        (lambda: g.input(shape=[2, 0], dtype="int8"), "shape is 0, and must be at le"),
        (lambda: g.input(shape=[2], dtype="half"), "dtype is half, and must be"),
        (lambda: g.input(shape=[2], dtype="int8", strides=[1, 1]), "must have 1 el"),
        (lambda: g.input(shape=[2], dtype="int8", alignment=3), "a power of two"),
    ):
        with pytest.raises(ValueError, match=message):
            mistake()
