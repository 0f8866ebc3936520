"""Hooks and records of a C program on the real library, under the sanitizers."""

import errno
import re
from collections import Counter, defaultdict

from tests.support import build_library, run
from tests.trace.kit import calls_in, of


def transcript(result):
    """Its lines, with each descriptor's address as a letter, by order of creation."""
    letters, lines = {}, []
    fresh = iter("abcdefghijklmnopqrstuvwxyz")
    for line in result.stdout.splitlines():
        if line.startswith("Create"):
            letters[line.split()[1]] = next(fresh)
        lines.append(re.sub(r"0x\w+", lambda at: letters.get(at[0], at[0]), line))
    return lines


def accesses(call, *keys):
    return [tuple(each.get(key) for key in keys) for each in call["accesses"]]


CONVOLUTION = f"""\
ApiName cudnnCreateTensorDescriptor
CreateTensorDesc a
ApiName cudnnSetTensor4dDescriptor
SetTensorDescSize a 480
ApiName cudnnCreateTensorDescriptor
CreateTensorDesc b
ApiName cudnnSetTensor4dDescriptor
SetTensorDescSize b 240
ApiName cudnnCreateFilterDescriptor
CreateFilterDesc c
ApiName cudnnSetFilterNdDescriptor
SetFilterNdDesc c 2 1 4 7
SetFilterDescSize c 84
ApiName cudnnSetFilter4dDescriptor
SetFilter4dDesc c 0 0 6 3 2 1
SetFilterDescSize c 144
ApiName cudnnConvolutionForward
InputTensor a 0x100 480
InputFilter c 0x200 144
Workspace 0x300 64
OutputTensor b 0x400 240
real 0x100 0x200 1 0x300 64 0x400 errno {errno.ERANGE}
ApiName cudnnConvolutionForward
InputTensor a 0x100 480
InputFilter c 0x200 144
InputOutputTensor b 0x400 240
real 0x100 0x200 99 (nil) 0 0x400 errno {errno.EDOM}
ApiName cudnnConvolutionBackwardFilter
InputTensor a 0x100 480
InputTensor b 0x400 240
OutputFilter c 0x500 144
ApiName cudnnTransformFilter
InputFilter c 0x200 144
InputOutputFilter c 0x500 144
ApiName cudnnDeriveBNTensorDescriptor
SetTensorDescSize b 12
ApiName cudnnSetTensor4dDescriptor
ApiName cudnnDestroyFilterDescriptor
DestroyFilterDesc c 144
ApiName cudnnDestroyTensorDescriptor
DestroyTensorDesc b 12
ApiName cudnnDestroyTensorDescriptor
DestroyTensorDesc a 480
""".splitlines()


def test_hooks_fire_in_order_and_inner_calls_are_not_traced(sanitized, trace):
    result = sanitized.run("convolution", trace=trace, hooks=True, device=True)
    assert transcript(result) == CONVOLUTION
    assert result.stderr == ""
    named = [line.split()[1] for line in CONVOLUTION if line.startswith("ApiName")]
    assert [each["function"] for each in calls_in(trace)] == named


def test_hooks_need_no_file(kit):
    assert transcript(kit.run("convolution", hooks=True, device=True)) == CONVOLUTION


def test_with_no_hooks_or_file_calls_are_only_forwarded(kit):
    forwarded = [line for line in CONVOLUTION if line.startswith("real")]
    assert transcript(kit.run("convolution", device=True)) == forwarded


def test_a_library_may_define_one_hook(kit, tmp_path):
    source = tmp_path / "one.c"
    source.write_text(
        '#include <stdio.h>\n#include "fromCudnn.h"\n'
        'void fromCudnnWorkspace(const void *at, size_t n) { printf("%zu\\n", n); }'
    )
    build_library(tmp_path, "one", source, flags=["-I", kit.folder])
    result = kit.run(
        "convolution", env={"CUDNN_TRACE_HOOKS": "libone.so"}, cwd=tmp_path
    )
    assert (result.stdout, result.stderr) == ("64\n", "")


def test_unusable_hooks_give_one_warning(kit):
    for library, cause in [("/no/such.so", "No such file"), ("libm.so.6", "no hook")]:
        result = kit.run("plain", env={"CUDNN_TRACE_HOOKS": library})
        (warning,) = result.stderr.splitlines()
        assert library in warning and cause in warning


def test_a_record_holds_the_whole_call(kit, trace):
    kit.run("convolution", trace=trace, device=True)
    calls = calls_in(trace)
    first, second = of("cudnnConvolutionForward", calls)
    assert calls[0]["release"] == "9.19.0"
    assert first["time_ns"] + first["duration_ns"] <= second["time_ns"]
    assert first["duration_ns"] > 0 and first["thread"] == first["process"]
    assert first["status"] == "CUDNN_STATUS_SUCCESS" and "failed" not in first
    assert first["deprecated"] and "deprecated" not in calls[0]
    given = first["arguments"]
    assert given["xDesc"] == calls[0]["created"]["address"]
    assert given["algo"] == "CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM"
    assert (given["handle"], given["x"], given["beta"]) == (None, "0x100", 0)
    assert second["arguments"]["algo"] == 99
    assert accesses(
        first, "name", "kind", "direction", "address", "bytes", "shape"
    ) == [
        ("x", "tensor", "in", "0x100", 480, [2, 3, 4, 5]),
        ("w", "filter", "in", "0x200", 144, [6, 3, 2, 1]),
        ("workSpace", "workspace", "inout", "0x300", 64, None),
        ("y", "tensor", "out", "0x400", 240, [1, 3, 4, 5]),
    ]
    refused = of("cudnnSetTensor4dDescriptor", calls)[-1]
    assert (refused["status"], refused["failed"]) == ("CUDNN_STATUS_BAD_PARAM", True)
    assert refused["arguments"]["n"] == -1 and "n <= 0" in refused["reason"]


def test_factors_of_double_tensors_are_doubles(sanitized, trace):
    sanitized.run("factors", trace=trace)
    *added, nulls = of("cudnnAddTensor", calls_in(trace))
    betas = [1.0, 0.0, -0.0, 0.1, 1e-5, -1 / 3, 1e300, 5e-324, "inf", "nan"]
    assert repr([each["arguments"]["beta"] for each in added]) == repr(betas)
    directions = [each["accesses"][1]["direction"] for each in added]
    assert directions == ["out" if beta == 0 else "inout" for beta in betas]
    assert accesses(nulls, "name", "bytes") == [("A", None)]


def test_arrays_and_outputs_are_read_only_as_far_as_is_safe(sanitized, trace):
    sanitized.run("arrays", trace=trace)
    calls = calls_in(trace)
    good, too_long = (c["arguments"] for c in of("cudnnSetTensorNdDescriptor", calls))
    (got,) = (each["arguments"] for each in of("cudnnGetTensorNdDescriptor", calls))
    for each in (good, got):
        assert (each["dataType"], each["nbDims"]) == ("CUDNN_DATA_HALF", 3)
        assert (each["dimA"], each["strideA"]) == ([2, 3, 4], [100, 10, 1])
    assert too_long["dimA"].startswith("0x")
    (scaled,) = of("cudnnScaleTensor", calls)
    assert scaled["arguments"]["alpha"] == 0.1
    assert accesses(scaled, "bytes", "strides") == [(2 * 124, [100, 10, 1])]
    assert of("cudnnGetErrorString", calls)[0]["result"] == "CUDNN_STATUS_BAD_PARAM"
    settings = of("cudnnBackendSetAttribute", calls)
    values = [each["arguments"]["arrayOfElements"] for each in settings]
    assert values == [[1, 2**33], ["CUDNN_DATA_HALF"]]
    (failed,) = of("cudnnBackendGetAttribute", calls)
    assert failed["arguments"]["arrayOfElements"].startswith("0x")


def test_sequences_are_sized_and_reach_the_tensor_hooks(sanitized, trace):
    hooks = transcript(sanitized.run("sequences", trace=trace, hooks=True))
    calls = calls_in(trace)
    assert [accesses(c, "bytes", "shape")[0] for c in of("cudnnRNNForward", calls)] == [
        (420, [5, 3, 7]),
        (280, [10, 7]),
        (420, [3, 5, 7]),
    ]
    (attention,) = of("cudnnMultiHeadAttnForward", calls)
    assert accesses(attention, "name", "bytes", "shape") == [
        ("devSeqLengthsQO", None, None),
        ("queries", 140, [2, 1, 5, 7]),
    ]
    assert [line for line in hooks if " b" in line or "Workspace" in line][1:6] == [
        "CreateTensorDesc b",
        "SetTensorDescSize b 280",
        "InputTensor b 0x100 280",
        "Workspace 0x200 12",
        "DestroyTensorDesc b 280",
    ]


def test_errno_and_the_last_error_are_the_programs(kit, trace):
    untraced = run(kit.program, "errors").stderr
    assert "n <= 0" in untraced and f"errno {errno.ERANGE}" in untraced
    assert kit.run("errors", trace=trace).stderr == untraced
    assert kit.run("errors", hooks=True).stderr == untraced
    assert kit.run("errors", trace=trace, hooks=True).stderr == untraced


def test_threads_lose_and_mix_nothing(sanitized, trace):
    times = 2000  # Enough to go on from single lines to batches.
    result = sanitized.run("threads", times, trace=trace, hooks=True)
    assert result.stderr == ""
    hooks = Counter(line.split()[0] for line in result.stdout.splitlines())
    assert hooks["SetTensorDescSize"] == hooks["ApiName"] / 3 == 4 * times + 1
    by_thread = defaultdict(list)
    for call in calls_in(trace)[3:]:
        by_thread[call["thread"]].append(call["arguments"].get("n"))
    in_order = [each for n in range(1, times + 1) for each in (None, n, None)]
    assert list(by_thread.values()) == [in_order] * 4


def span(rows):
    """The bytes of tensor N of graphs.c, which has N rows."""
    return 2 * (10 * (rows - 1) + 4)


WORKSPACE = ("0x900", "workspace", "inout", 4096)
EXECUTIONS = [
    (
        ["convolution_forward", "pointwise"],
        ("0x300", "tensor", "out", span(3)),
        ("0x100", "tensor", "in", span(1)),
        ("0x200", "tensor", "in", span(2)),
        ("0x400", "host", "in", span(4)),
    ),
    (
        ["convolution_backward_data"],
        ("0x300", "tensor", "inout", span(3)),
        ("0x100", "tensor", "in", span(1)),
        ("0x200", "tensor", "in", 2 * (2**32 + 4)),
        ("0x400", "tensor", None, None),
    ),
    (
        ["norm_forward"],
        ("0x300", "tensor", "out", span(3)),
        ("0x100", "tensor", "in", None),
        ("0x200", "tensor", "out", span(2)),
        ("0x400", "tensor", "in", span(4)),
    ),
    (
        ["norm_forward"],
        ("0x300", "tensor", "out", None),
        ("0x100", "tensor", "in", None),
        ("0x200", "tensor", "in", span(2)),
        ("0x400", "tensor", "in", span(4)),
    ),
    (None, *((f"0x{n}00", "tensor", None, None) for n in (3, 1, 2, 4))),
]


def test_executions_report_their_graphs_from_many_threads(sanitized, trace):
    times = 10
    sanitized.run("graph_threads", times, trace=trace, hooks=True, device=True)
    by_thread = defaultdict(list)
    for call in of("cudnnBackendExecute", calls_in(trace)):
        *buffers, workspace = accesses(call, "address", "kind", "direction", "bytes")
        assert workspace == WORKSPACE
        by_thread[call["thread"]].append((call.get("operations"), *buffers))
    assert list(by_thread.values()) == [EXECUTIONS * times] * 4


def test_executions_reach_the_hooks_through_stand_ins(kit):
    hooks = transcript(kit.run("graphs", hooks=True, device=True))
    told = [line for line in hooks if not line.startswith("ApiName")]
    assert told[:14] == [
        *("CreateTensorDesc a", "SetTensorDescSize a 48", "OutputTensor a 0x300 48"),
        *("CreateTensorDesc b", "SetTensorDescSize b 8", "InputTensor b 0x100 8"),
        *("CreateTensorDesc c", "SetTensorDescSize c 28", "InputTensor c 0x200 28"),
        *("Workspace 0x900 4096", "real"),
        *("DestroyTensorDesc a 48", "DestroyTensorDesc b 8", "DestroyTensorDesc c 28"),
    ]
    assert "InputOutputTensor d 0x300 48" in told
    # No descriptor of the old API can hold this one.
    assert f"Workspace 0x200 {2 * (2**32 + 4)}" in told
