"""Reads what a DLPack capsule says of an array. Imported on first need.

The capsule is never marked as used, so dropping it runs the producer's deleter. That
frees no elements: a copy is refused, and the caller's array still owns them.
"""

from __future__ import annotations

import ctypes
from typing import Any, NamedTuple

VERSION = (1, 1)
CUDA, CUDA_MANAGED = GPU_MEMORY = (2, 13)
READ_ONLY, IS_COPIED, IS_PADDED = 1, 2, 4
VERSIONED, UNVERSIONED = b"dltensor_versioned", b"dltensor"

# By type code: those that come in several widths, and those that have only one.
FAMILIES = {0: "i", 1: "u", 2: "f", 4: "bf", 5: "complex", 6: "bool"}
TYPES = {
    7: "f8e3m4",
    8: "f8e4m3ieee",
    9: "f8e4m3b11fnuz",
    10: "f8e4m3",  # DLPack's e4m3fn, which is the one that CUDA has.
    11: "f8e4m3fnuz",
    12: "f8e5m2",
    13: "f8e5m2fnuz",
    14: "f8e8m0",
    15: "f6e2m3",
    16: "f6e3m2",
    17: "f4e2m1",
}

# Prototypes of our own, since `ctypes.pythonapi` shares its `argtypes` with everyone.
is_capsule = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_IsValid", ctypes.pythonapi)
)
contents = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Tensor(ctypes.Structure):
    """`DLTensor`, with its device and its data type spelled out."""

    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class Versioned(ctypes.Structure):
    """`DLManagedTensorVersioned`."""

    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", Tensor),
    )


class Array(NamedTuple):
    start: int
    element: str
    bits: int
    shape: list[int]
    bit_strides: list[int] | None
    read_only: bool


def is_on_gpu(value: Any, name: str) -> bool:
    try:
        device_type, _ = value.__dlpack_device__()
    except (BufferError, ValueError) as error:
        raise TypeError(f"{name} is on no single device: {error}") from error
    return device_type in GPU_MEMORY


def read(value: Any, name: str, stream: int | None) -> Array:
    """The producer makes `stream` wait until the array is ready."""
    try:
        capsule = export(value, stream)
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be shared through DLPack: {error}") from error
    if is_capsule(capsule, VERSIONED):
        managed = Versioned.from_address(contents(capsule, VERSIONED))
        if managed.major != VERSION[0]:
            raise TypeError(f"{name} uses DLPack {managed.major}, not {VERSION[0]}")
        return array_of(managed.tensor, managed.flags, name)
    if is_capsule(capsule, UNVERSIONED):
        # It has no flags, and arrays that must not change, such as JAX's, come so.
        tensor = Tensor.from_address(contents(capsule, UNVERSIONED))
        return array_of(tensor, READ_ONLY, name)
    raise TypeError(f"{name} did not give an unused DLPack capsule")


def export(value: Any, stream: int | None) -> object:
    try:
        return value.__dlpack__(stream=stream, max_version=VERSION, copy=False)
    except TypeError:  # A producer from before DLPack 1.0 takes only the stream.
        return value.__dlpack__(stream=stream)


def array_of(tensor: Tensor, flags: int, name: str) -> Array:
    if tensor.device_type not in GPU_MEMORY:
        raise TypeError(f"{name} gave a DLPack capsule that is not of CUDA memory")
    if flags & IS_COPIED:
        raise TypeError(f"{name} gave a copy, which would be freed before it is used")
    if flags & IS_PADDED:
        raise TypeError(f"{name} pads its {tensor.bits}-bit elements: pack them")
    bits, rank, strides = tensor.bits * tensor.lanes, tensor.ndim, tensor.strides
    return Array(
        start=tensor.data + tensor.byte_offset,
        element=element_of(tensor, name),
        bits=bits,
        shape=tensor.shape[:rank],
        bit_strides=[each * bits for each in strides[:rank]] if strides else None,
        read_only=bool(flags & READ_ONLY),
    )


def element_of(tensor: Tensor, name: str) -> str:
    """A vector of elements goes by the name of one."""
    if tensor.code in FAMILIES:
        return f"{FAMILIES[tensor.code]}{tensor.bits}"
    if tensor.code in TYPES:
        return TYPES[tensor.code]
    raise TypeError(f"{name} holds an unknown type, with DLPack's code {tensor.code}")
