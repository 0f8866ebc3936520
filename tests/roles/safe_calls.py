"""Safe functions of the real NVRTC and cuBLASLt, misused as their types allow.

It runs in a process of its own, whose allocator checks the end of each block.
"""

import contextlib
import ctypes
import random

import cublaslt_sys as lt
import nvrtc_sys
from cublaslt_sys import checked as cublaslt
from nvrtc_sys import checked as nvrtc

GUARD = b"\xa5" * 256
KERNEL = "template <class T> __global__ void f(T *x) { *x = 1; }"


def attributes_stay_within_their_size():
    """The profile takes the size that a getter is told for the most that it writes."""
    descriptors = {
        "MatmulDesc": cublaslt.MatmulDesc(lt.CUBLAS_COMPUTE_32F, lt.CUDA_R_32F),
        "MatrixLayout": cublaslt.MatrixLayout(lt.CUDA_R_32F, 4, 4, 4),
        "MatrixTransformDesc": cublaslt.MatrixTransformDesc(lt.CUDA_R_32F),
        "MatmulPreference": cublaslt.MatmulPreference(),
        "EmulationDesc": cublaslt.EmulationDesc(),
    }
    answered = 0
    for kind, descriptor in descriptors.items():
        get = getattr(lt, f"cublasLt{kind}GetAttribute")
        for attribute in range(64):
            for size in range(40):
                room, written = ctypes.create_string_buffer(GUARD), ctypes.c_size_t()
                status = get(descriptor.raw, attribute, room, size, written)
                assert room.raw[size:-1] == GUARD[size:], (kind, attribute, size)
                answered += size > 0 and status == 0
    return answered


def programs_survive_any_order(draw):
    options = ["-arch=sm_90", "-arch=compute_90", "-dlto", "--no-such-option", ""]
    calls = [
        *(nvrtc.get_ptx, nvrtc.get_cubin, nvrtc.get_ltoir, nvrtc.get_optix_ir),
        *(nvrtc.get_program_log, nvrtc.get_pch_heap_size_required),
        lambda it: nvrtc.compile_program(it, draw.sample(options, draw.randint(0, 1))),
        lambda it: nvrtc.add_name_expression(it, draw.choice(["f<int>", "g", ""])),
        lambda it: nvrtc.get_lowered_name(it, draw.choice(["f<int>", "g", ""])),
    ]
    answered = 0
    for _ in range(12):
        source = draw.choice([KERNEL, KERNEL, "", "not C++"])
        with nvrtc.Program(source, "", [], []) as program:
            for call in draw.choices(calls, k=24):
                with contextlib.suppress(nvrtc_sys.checked.NvrtcError):
                    call(program)
                    answered += 1
    return answered


print(attributes_stay_within_their_size(), programs_survive_any_order(random.Random(0)))
