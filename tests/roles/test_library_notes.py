"""The roles of CUDA's other libraries, against what their headers' comments say.

NVRTC and cuBLASLt tag each parameter. The runtime and the driver tag a few, and say of
the others whether they are returned. cuBLAS marks some factors. NCCL says nothing.
"""

import re
from fnmatch import fnmatchcase

import pytest

from cudnngen.ir import Pointer
from tests.libraries.cuda_releases import CUDA_12, CUDA_13
from tests.roles.cuda_libraries import INCLUDE
from tests.roles.test_second_opinion import direction

WRITTEN = re.compile(r"\breturn|destination|\bstore|\ballocated|\bnew", re.I)
# Where the roles stand against a tag: (roles, tag), then globs of function.parameter.
SETTLED = {
    # The handle is passed in, and what it stands for is changed.
    # An optional log is passed as null.
    ("in", "out"): "*CopyAttributes.*[dD]st *SetAttribute.h* *NodeSetAttribute.value"
    " nvrtc*BundledHeaders*.errorLog",
    ("in,out", "in"): "cublasLt*SetAttribute.*Desc cublasLt*SetAttribute.matLayout"
    " cublasLt*SetAttribute.pref",
    # The tag allows for the array itself being the caller's.
    ("out", "in,out"): "cublasLtMatmulAlgoGetHeuristic*.heuristicResultsArray",
}
# Outputs whose comment names the value without saying that it is returned.
UNSAID = """
    *GetDeviceProperties*.prop cudaChooseDevice.device *StreamEndCapture.p*Graph
    *EventElapsedTime*.ms *EventElapsedTime*.pMilliseconds cudaFuncGetParamInfo.param*
    cudaMemset*.devPtr cudaPointerGetAttributes.attributes cudaGetChannelDesc.desc
    *Get*Count.count cuGetError*.pStr cuDeviceGetExecAffinitySupport.pi
    cuDeviceComputeCapability.m* cuCtxGetApiVersion.version
"""
# Inputs whose comment says that another call returned them.
RETURNED_EARLIER = "cudaIpcCloseMemHandle.devPtr"
RELEASES = [
    *((e, CUDA_13[e], least) for e, least in (("cudart", 150), ("cuda", 190))),
    *((e, CUDA_12[e], least) for e, least in (("cudart", 150), ("cuda", 190))),
    ("nvrtc", "installed", 44),
    ("cublaslt", CUDA_13["cublaslt"], 70),
]


def is_among(place, globs):
    return any(fnmatchcase(place, each) for each in globs.split())


def notes_of(checked):
    for name, call in checked.roles.calls.items():
        arguments = {each.parameter.name: each for each in call.arguments}
        for note in call.function.doc.parameters if call.function.doc else ():
            if argument := arguments.get(note.name):
                yield f"{name}.{note.name}", note, argument


@pytest.mark.parametrize(("name", "version", "least"), RELEASES)
def test_every_disagreement_with_a_note_is_settled(library_of, name, version, least):
    compared, unsettled = 0, []
    for place, note, (parameter, _, role) in notes_of(library_of(name, version)):
        ours = direction(role)
        if note.direction:
            settled = SETTLED.get((ours, note.direction), "")
            agrees = ours == note.direction or is_among(place, settled)
        elif isinstance(parameter.type, Pointer):
            is_said = WRITTEN.search(note.text) and not is_among(
                place, RETURNED_EARLIER
            )
            agrees = not is_said if ours == "in" else is_said or is_among(place, UNSAID)
        else:
            continue
        compared += 1
        unsettled += [] if agrees else [(place, ours)]
    assert unsettled == []
    assert compared >= least


def test_what_cublas_marks_as_on_either_side_follows_the_mode(library_of):
    calls = library_of("cublas", "installed").roles.calls
    header = (INCLUDE / "cublas_api.h").read_text()
    marked = [
        (function, parameter)
        for function, taken in re.findall(r"(cublas\w+)\(([^;(]*)\)", header)
        for parameter in re.findall(r"(\w+), +/\* host or device", taken)
    ]
    assert len(marked) >= 6
    for function, parameter in marked:
        assert calls[function].mode, function
        assert direction(calls[function].argument(parameter).role) == "in"
