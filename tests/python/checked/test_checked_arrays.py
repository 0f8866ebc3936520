"""Which arrays pass for which descriptors, through either protocol."""

import gc
import weakref

import numpy as np
import pytest

from tests.support.arrays import Exported, Layout, array_with, memory
from tests.support.checked import PACKAGE, checked, cudnn, device_array, tensor
from tests.support.python import run_program

START = 1 << 40
DEFAULT_STREAM = cudnn.cudaStream_t()

# NumPy's type string, if it has one, and DLPack's code and bits.
ELEMENTS = {
    "float16": ("<f2", 2, 16),
    "bfloat16": ("<V2", 4, 16),
    "float32": ("<f4", 2, 32),
    "float64": ("<f8", 2, 64),
    **{f"int{n}": (np.dtype(f"int{n}").str, 0, n) for n in (8, 16, 32, 64)},
    **{f"uint{n}": (np.dtype(f"uint{n}").str, 1, n) for n in (8, 16, 32, 64)},
    "bool": ("|b1", 6, 8),
    "complex64": ("<c8", 5, 64),
    "complex128": ("<c16", 5, 128),
    "float8_e4m3fn": ("<V1", 10, 8),
    "float8_e5m2": ("<f1", 12, 8),
    "float4_e2m1fn": (None, 17, 4),
}
FP8 = {"float8_e4m3fn", "float8_e5m2"}


def address(value, **options):
    return memory.address(value, "x", on=DEFAULT_STREAM, **options)


def accepted(layout, protocol):
    """The element types that pass, in arrays that are large enough."""
    found = set()
    for element, (typestr, code, bits) in ELEMENTS.items():
        if protocol == "dlpack":
            array = Exported(np.zeros(4096, "f8"), code=code, bits=bits)
        elif typestr:
            array = device_array(4096, typestr=typestr)
        else:
            continue
        try:
            address(array, layout=layout)
        except TypeError as error:
            assert "but its descriptor says" in str(error)
        else:
            found.add(element)
    return found


@pytest.mark.parametrize("protocol", ["interface", "dlpack"])
@pytest.mark.parametrize(
    ("data_type", "elements"),
    [
        ("HALF", {"float16"}),
        ("BFLOAT16", {"bfloat16", "int16", "uint16"}),
        ("FLOAT", {"float32"}),
        ("DOUBLE", {"float64"}),
        ("INT8", set()),
        ("UINT8", set()),
        ("INT32", {"int32"}),
    ],
)
def test_a_descriptor_takes_its_own_type_and_bytes(protocol, data_type, elements):
    layout = tensor(data_type=getattr(cudnn, f"CUDNN_DATA_{data_type}"))
    assert accepted(layout, protocol) == elements | {"int8", "uint8"}


@pytest.mark.parametrize("protocol", ["interface", "dlpack"])
@pytest.mark.parametrize(
    ("encoding", "bits", "elements"),
    [
        ("u32", 32, {"uint32"}),
        ("i64", 64, {"int64"}),
        (None, 1, set()),
        (None, 4, {"float4_e2m1fn"}),
        (None, 8, FP8 | {"bool"}),
        (None, 32, {"int32", "uint32"}),
        (None, 128, {"complex128"}),
        (None, 256, set()),
        (None, None, set(ELEMENTS)),
    ],
)
def test_other_types_go_by_their_width(protocol, encoding, bits, elements):
    if protocol == "interface":
        elements = elements - {"float4_e2m1fn"}
    assert accepted(Layout(encoding, bits), protocol) == elements | {"int8", "uint8"}


@pytest.mark.parametrize(
    ("array", "error", "message"),
    [
        (array_with(4, typestr=">f4"), TypeError, "x is big-endian"),
        (array_with(4, typestr=">V2"), TypeError, "x is big-endian"),
        (array_with(4, typestr="|O"), TypeError, "x does not hold numbers"),
        (array_with(4, typestr="<U3"), TypeError, "x does not hold numbers"),
        (array_with(4, typestr="<M8[ns]"), TypeError, "x does not hold numbers"),
        (array_with(4, mask=array_with(4)), TypeError, "x is a masked array"),
        (array_with(2, 4, strides=(400, -4)), ValueError, "x has a negative stride"),
        (array_with(2, 4, strides=(4,)), TypeError, "x has 2 axes and 1 strides"),
        (array_with(4, data=START), TypeError, "x has a malformed"),
        (array_with(4, typestr=None), TypeError, "x has a malformed"),
        (array_with(4, data=(None, False)), TypeError, "x must be an integer"),
        (array_with(4, data=(1 << 64, False)), OverflowError, "does not fit"),
        (Exported(np.zeros(4)[::-1]), ValueError, "x has a negative stride"),
        (Exported(np.zeros(4), device=1), TypeError, "x must be device memory"),
        (Exported(np.zeros(4), device=3), TypeError, "x must be device memory"),
        (Exported(np.zeros(4), device=10), TypeError, "x must be device memory"),
        (Exported(np.zeros(4), device_type=1), TypeError, "not of CUDA memory"),
        (Exported(np.zeros(4), major=2), TypeError, "x uses DLPack 2, not 1"),
        (Exported(np.zeros(4), flags=2), TypeError, "x gave a copy"),
        (Exported(np.zeros(4), code=17, bits=4, flags=4), TypeError, "x pads its 4"),
        (Exported(np.zeros(4), code=3), TypeError, "x holds an unknown type"),
        (Exported(np.zeros(4, ">f4")), TypeError, "x cannot be shared through DLPack"),
        (np.zeros(4).__dlpack__(), TypeError, "not PyCapsule"),
    ],
)
def test_some_arrays_are_wrong_for_any_call(array, error, message):
    with pytest.raises(error, match=message):
        address(array)


@pytest.mark.parametrize(
    ("array", "size"),
    [
        (array_with(), 4),
        (array_with(3, 5, mask=None, stream=None), 60),
        (array_with(5, typestr=">u1"), 5),
        (array_with(5, typestr="|V1"), 5),
        (array_with(1, 5, strides=(-20, 4)), 20),
        (array_with(3, 5, strides=(0, 8)), 36),
        (array_with(3, 0, strides=(-4, 4)), 0),
        (Exported(np.zeros((), "f4")), 4),
        (Exported(np.zeros((3, 5), "f4"), device=13), 60),
        (Exported(np.zeros((3, 5), "f4"), versioned=False), 60),
        (Exported(np.zeros((3, 10), "f4")[:, :5]), 100),
        (Exported(np.zeros((3, 10), "f4")[:, :5], strides=0), 60),
        (Exported(np.zeros((3, 0), "f4")), 0),
        (Exported(np.zeros(5, "i4"), bits=8, lanes=4), 20),
        (Exported(np.zeros(5, "u1"), code=17, bits=4), 3),
        (Exported(np.zeros(5, "u1"), code=17, bits=4, lanes=2), 5),
    ],
)
def test_an_array_reaches_to_the_end_of_its_farthest_element(array, size):
    assert bool(address(array, size=size)) == bool(size)
    with pytest.raises(ValueError, match=f"x has {size} bytes, and the call uses"):
        address(array, size=size + 1)


def test_an_empty_array_of_the_first_interface_has_no_address():
    assert address(array_with(0, data=(None, False))) == 0


def test_bytes_must_be_aligned_for_what_they_store():
    storage = device_array(960, typestr="|u1", address=START + 2)
    half = tensor(data_type=cudnn.CUDNN_DATA_HALF)
    assert address(storage, layout=half) == START + 2
    with pytest.raises(ValueError, match="x is at 0x10000000002, misaligned for f32"):
        address(storage, layout=tensor())


@pytest.mark.parametrize("versioned", [True, False])
def test_dlpack_gives_the_address_and_its_capsule_is_let_go(versioned):
    host = np.zeros(8, "f4")
    exported = Exported(host, versioned=versioned, byte_offset=12)
    assert address(exported) == host.ctypes.data + 12
    alive = weakref.ref(host)
    with pytest.raises(ValueError, match="x has 32 bytes"):
        address(exported, size=33)
    del host, exported
    gc.collect()
    assert alive() is None


def test_dlpack_is_written_only_where_it_says_that_it_may_be():
    host = np.zeros(8, "f4")
    assert address(Exported(host), written=True) == host.ctypes.data
    with pytest.raises(ValueError, match="x is read-only"):
        address(Exported(host, versioned=False), written=True)
    host.flags.writeable = False
    assert address(Exported(host)) == host.ctypes.data
    with pytest.raises(ValueError, match="x is read-only"):
        address(Exported(host), written=True)


class Float8(Exported):
    """PyTorch has no type string for fp8, and lets its table's error out."""

    @property
    def __cuda_array_interface__(self):
        raise KeyError("torch.float8_e4m3fn")


def test_fp8_goes_through_dlpack():
    host = np.zeros(480, "u1")
    array = Float8(host, code=10)
    assert address(array, layout=Layout(None, 8, 480), written=True) == host.ctypes.data
    with pytest.raises(TypeError, match="x holds f8e4m3, but its descriptor says f32"):
        address(array, layout=tensor())


def test_a_call_refuses_bfloat16_for_half(stand_in, handle):
    seen = []
    stand_in("cudnnScaleTensor", lambda *given: seen.append(given[2]) or 0)
    half = tensor(data_type=cudnn.CUDNN_DATA_HALF)
    with pytest.raises(TypeError, match="y holds bf16, but its descriptor says f16"):
        checked.scale_tensor(handle, half, device_array(120, typestr="<V2"), 2)
    checked.scale_tensor(handle, half, device_array(120, typestr="<f2"), 2)
    assert seen == [START]


def test_dlpack_and_the_driver_are_not_loaded_until_needed():
    code = """
        import sys, types
        from cudnn_sys.checked import _memory
        interface = {"shape": (1,), "typestr": "<f4", "data": (64, False)}
        _memory.address(types.SimpleNamespace(__cuda_array_interface__=interface), "x")
        print(*(name.rpartition(".")[2] for name in sys.modules))
    """
    loaded = set(run_program(code, PACKAGE).stdout.split())
    assert loaded & {"_memory", "_dlpack", "_driver"} == {"_memory"}
