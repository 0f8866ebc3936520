"""Device arrays without a GPU, and the descriptors that they are checked against."""

import ctypes
import importlib
import struct

from tests.support.checked import checked, device_array

memory = importlib.import_module(f"{checked.__name__}._memory")
streams = importlib.import_module(f"{checked.__name__}._streams")
objects = importlib.import_module(f"{checked.__name__}._objects")

capsule_contents = ctypes.PYFUNCTYPE(
    ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p
)(("PyCapsule_GetPointer", ctypes.pythonapi))

# Offset and format of each field, as dlpack.h lays them out on a 64-bit machine.
TENSOR_FIELDS = {
    "device_type": (8, "i"),
    "code": (20, "B"),
    "bits": (21, "B"),
    "lanes": (22, "H"),
    "strides": (32, "Q"),
    "byte_offset": (40, "Q"),
}
HEADER_FIELDS = {"major": (0, "I"), "flags": (24, "Q")}
HEADER_SIZE, TENSOR_SIZE = 32, 48


class Exported:
    """A NumPy array that claims to be on a GPU. Its capsules are NumPy's own."""

    def __init__(self, array, *, device=2, versioned=True, **fields):
        self.array, self.device, self.versioned = array, device, versioned
        self.fields = {"device_type": device, **fields}
        self.streams = []

    def __dlpack_device__(self):
        return self.device, 0

    def __dlpack__(self, *, stream, **options):
        if options and not self.versioned:
            raise TypeError("unexpected keyword argument")
        self.streams.append(stream)
        capsule = self.array.__dlpack__(**options)
        start = HEADER_SIZE * self.versioned
        name = b"dltensor" + b"_versioned" * self.versioned
        address = capsule_contents(capsule, name)
        managed = (ctypes.c_char * (start + TENSOR_SIZE)).from_address(address)
        for field, value in self.fields.items():
            offset, format_ = (HEADER_FIELDS | TENSOR_FIELDS)[field]
            offset += start * (field in TENSOR_FIELDS)
            struct.pack_into(format_, managed, offset, value)
        return capsule


class Layout(objects.Object):
    """A descriptor of a type that only the graph API has."""

    def __init__(self, encoding=None, bits=None, size=0):
        self._encoding, self._bits = lambda: encoding, lambda: bits
        self._bytes = lambda: size


def array_with(*shape, typestr="<f4", **entries):
    """An array with more entries in its CUDA Array Interface, or with other ones."""
    array = device_array(*shape, typestr=typestr)
    array.__cuda_array_interface__.update(entries)
    return array
