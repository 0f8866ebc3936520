"""What a report says of plans, shapes and failures."""

import json
import re
import sys

import pytest

from tests.support import PINNED, python, run
from tests.support.graphs import DEVICE, plan_environment
from tests.trace.kit import HERE, calls_in, of, report, section

# The operations and modes in traces of these programs, on an H200 with cuDNN 9.19.
ATTENTION = json.loads((HERE / "attention.json").read_text())


def described(trace, *options):
    """Each layer's count of calls, and its row without the times."""
    _, *rows = section(report(trace, *options), "Layers")
    return [(int(row.split()[0]), row.rpartition("0 us ")[2]) for row in rows]


def tensor(name, direction, *shape):
    known = {"name": name, "kind": "tensor", "direction": direction, "bytes": 4}
    return known | {"shape": shape, "data_type": "CUDNN_DATA_HALF"}


X, W, Y = tensor("x", "in", 8, 3), tensor("w", "in", 5, 3), tensor("y", "out", 8, 5)
CONVOLUTION = {
    "operations": ["convolution_forward"],
    "settings": [{"dilation": [1]}],
    "engine": 7,
    "knobs": {"CUDNN_KNOB_TYPE_STAGES": 2},
}


def write(trace, *calls):
    common = {"format": 1, "function": "run", "process": 1, "thread": 1}
    common |= {"duration_ns": 1000, "accesses": [X, Y, W]}
    lines = (common | {"time_ns": time} | each for time, each in enumerate(calls))
    trace.write_text("".join(f"{json.dumps(each)}\n" for each in lines))
    return trace


def test_whatever_sets_a_plan_apart_gives_it_a_row(trace):
    changes = [
        {},
        {"accesses": [W, Y, X]},  # The same plan.
        {"accesses": [X, W | {"data_type": "CUDNN_DATA_FLOAT"}, Y]},
        {"accesses": [X | {"strides": [1, 8]}, W, Y]},
        {"settings": [{"dilation": [6]}]},
        {"engine": 8},
        {"knobs": {"CUDNN_KNOB_TYPE_STAGES": 3}},
    ]
    write(trace, *(CONVOLUTION | each for each in changes))
    plain, dilated = (f"convolution_forward(dilation={each})" for each in (1, 6))
    assert described(trace) == [
        (2, f"{plain} half 8x3, 5x3 -> 8x5 engine 7 stages=2"),
        (1, f"{plain} half 8x3, float 5x3 -> half 8x5 engine 7"),
        (1, f"{plain} half 8x3/10, 5x3 -> 8x5 engine 7"),
        (1, f"{dilated} half 8x3, 5x3 -> 8x5 engine 7"),
        (1, f"{plain} half 8x3, 5x3 -> 8x5 engine 8"),
        (1, f"{plain} half 8x3, 5x3 -> 8x5 engine 7 stages=3"),
    ]


def test_a_setting_may_be_a_fraction(trace):
    window = [{"numerator": 1, "denominator": 2}] * 2
    write(trace, {"operations": ["resample_fwd"], "settings": [{"window": window}]})
    assert described(trace)[0][1].startswith("resample_fwd(window=1/2,1/2) ")


def test_the_first_call_of_each_process_is_apart(trace):
    times = [(1, 9000), (1, 1000), (2, 7000), (1, 2000), (2, 3000)]
    write(trace, *({"process": pid, "duration_ns": time} for pid, time in times))
    assert section(report(trace), "Layers, by host time") == [
        "calls host time each first",
        "5 6.0 us 2.0 us 8.0 us run half 8x3, 5x3 -> 8x5",
    ]


def test_without_tensors_integers_are_the_shapes(trace):
    buffer = {"kind": "buffer", "direction": "in", "bytes": None}
    given = ({"n": n, "alpha": n / 3, "x": f"0x{n}"} for n in (4, 4, 5))
    write(trace, *({"arguments": each, "accesses": [buffer]} for each in given))
    assert described(trace) == [(2, "run n=4"), (1, "run n=5")]


def test_recorded_calls_and_plans(kit, trace):
    kit.run("convolution", trace=trace, device=True)
    kit.run("graphs", trace=trace, device=True)
    rows = "\n".join(section(report(trace), "Layers"))
    shapes = "float 2x3x4x5, 6x3x2x1 -> 1x3x4x5"
    assert f"cudnnConvolutionForward {shapes} algo=implicit_precomp_gemm\n" in rows
    assert "convolution_forward + pointwise half 1x1x4, 1x2x4 -> 1x3x4" in rows
    unknown = of("cudnnBackendExecute", calls_in(trace))[-1]["arguments"]
    assert f"cudnnBackendExecute ? *4 plan {unknown['executionPlan']}" in rows


def test_a_descriptors_options_tell_rows_apart_and_explain_a_failure(kit, trace):
    kit.run("options", trace=trace, device=True)
    result = report(trace)
    rows = [row.split() for row in section(result, "Layers")[1:]]
    found = {(row[0], " ".join(row).split("implicit_gemm ")[1]) for row in rows}
    options = "convDesc.pad_h={0} convDesc.dilation_h={0}".format
    math = "convDesc.mathType=fma_math"
    assert found == {
        ("4", f"{math} {options(1)}"),
        ("1", f"{math} {options(6)}"),
        ("1", options(1)),
    }
    given = "convDesc: pad_h=1 pad_w=0 u=1 v=1 dilation_h=1 dilation_w=1 mode=cross"
    assert any(line.startswith(given) for line in section(result, "Failures"))


def graph_of(text, has_modes=True):
    parts = [each.partition(":") for each in text.split()]
    settings = [{"mode": [f"CUDNN_{mode}"]} if mode else {} for _, _, mode in parts]
    operations = {"operations": [name for name, _, _ in parts]}
    return operations | ({"settings": settings} if has_modes else {})


@pytest.mark.parametrize("has_modes", [True, False], ids=["today's", "released"])
def test_attention_is_named(trace, has_modes):
    for program, text in ATTENTION.items():
        ((_, row),) = described(write(trace, graph_of(text, has_modes)))
        name = "attention_backward" if "backward" in program else "attention"
        assert row.split()[0] == name, program
        assert section(report(trace), "Calls")[1].endswith(f"run ({name})")


def test_another_long_graph_is_counted_or_named_by_a_profile(trace, tmp_path):
    text = ATTENTION["cudnn-frontend 1.18, causal, forward"].replace("_EXP", "_TANH")
    ((_, row),) = described(write(trace, graph_of(text)))
    assert row.startswith("matmul *2 + pointwise *10 + reduction *2 half")
    (profile := tmp_path / "own.toml").write_text(
        'format = 2\n[[trace.report.patterns]]\nname = "own"\noperations.matmul = 2'
    )
    assert described(trace, "--profile", profile)[0][1].startswith("own ")


def test_a_failed_call_shows_its_shapes(kit, trace):
    kit.run("misfits", 7, trace=trace)
    kit.run("convolution", trace=trace, device=True)
    text = "\n".join(section(report(trace), "Failures"))
    given = "inputTensorDesc: half 2x3x4x5, strides 60,20,5,1\nfilterDesc: half 6x5x2x1"
    assert f"- nbDims=4 (1 time)\n{given}\n" in text and "- and 2 more\n" in text
    assert "- tensor: half 1x1x4, strides 1000,10,1 (1 time)\n" in text
    operands = (
        "pointwise_xdesc: half 1x1x4, strides 1000,10,1\npointwise_ydesc: half 1x2"
    )
    assert f"- pointwise(mode=add) (1 time)\n{operands}" in text
    assert "dy: float 1x3x4x5, strides 60,20,5,1\ndw: float 6x3x2x1\n" in text


@pytest.fixture(scope="module")
def built(kit, tmp_path_factory):
    """Returns the trace of building these graphs, and what the program learned."""
    folder = tmp_path_factory.mktemp("graphs")
    python.generate(folder / "python", "--cudnn", PINNED, "--no-docs")

    def build(*names):
        trace = folder / f"{names[0]}.trace"
        env = kit.environment(trace) | plan_environment()
        env["PYTHONPATH"] = folder / "python"
        command = sys.executable, HERE / "real_graphs.py", DEVICE, *names
        result = run(*command, env=env, cwd=folder)
        return trace, [json.loads(each) for each in result.stdout.splitlines()]

    return build


def chosen(knobs):
    """A plan's text also lists those that were left to cuDNN."""
    return {name: value for name, value in knobs.items() if value != -1}


GRAPHS = {
    "fused_matmul": "matmul + pointwise(mode=relu_fwd)",
    "attention": "attention",
    "attention_backward": "attention_backward",
    "pooling": "resample_fwd(mode=resample_maxpool padding=1,1 stride=1,1 window=3,3)",
}


@pytest.fixture(scope="module")
def plans(built):
    return built(*GRAPHS)


def test_real_plans_have_their_engines_also_when_read_back(plans):
    trace, engines = plans
    runs = of("cudnnBackendExecute", calls_in(trace))
    assert [(each["engine"], each["knobs"]) for each in runs] == [
        (each["engineId"], chosen(each["knobChoices"]))
        for each in engines
        for _ in range(2)
    ]
    for graph, engine in zip(GRAPHS.values(), engines, strict=True):
        line = f"- {graph}, engine {engine['engineId']} (2 times)"
        assert line in section(report(trace), "Failures")


def as_successes(trace):
    """The executions, as if they had run."""
    lines = [each | {"failed": False, "duration_ns": 1000} for each in calls_in(trace)]
    return write(trace.with_suffix(".succeeded"), *lines)


def test_plans_from_another_process_have_the_same_shapes(built, plans):
    own, _ = plans
    loaded, _ = built(*(f"{name}.json" for name in GRAPHS))
    texts = sum(loaded.with_name(f"{name}.json").stat().st_size for name in GRAPHS)
    assert loaded.stat().st_size < texts / 2  # Their kernels are left out.
    expected, found = (
        [
            re.sub(r"^\w+: | \(\d times?\)|/1\b", "", line)
            for line in section(report(each), "Failures")
            if line.startswith("- ") or ", strides " in line
        ]
        for each in (own, loaded)
    )
    assert found == expected and len(found) > 20
    rows = [row for _, row in described(as_successes(loaded))]
    assert rows[0].startswith(f"{GRAPHS['fused_matmul']} half 1x64x64 *3 engine ")
    assert rows[1].startswith("attention half 2x4x128x64 *3, 2x4x64x128/0132 engine")


@pytest.mark.parametrize("text", ["", "[]", '{"operationGraph": {"tensors": 7}}'])
def test_a_plan_whose_text_is_not_understood_keeps_its_address(trace, text):
    plan = {"unknown_plan": "0x10"}
    write(trace, plan | {"plan_text": text, "accesses": []}, plan)
    assert described(trace) == [(1, "run half 8x3, 5x3 -> 8x5 plan 0x10")]


def test_the_reason_when_heuristics_find_no_engine(built):
    trace, (told,) = built("odd_attention")
    cause = "Embedding dim per head for q and k is not a multiple of 8"
    assert cause in told  # The tracer has not taken it from the program.
    graph, q, *rest = section(report(trace), "No engine was found: 2 times")
    assert (graph, q.split(",")[0]) == ("- attention", "matmul_adesc: half 2x4x128x60")
    assert len([each for each in rest if each.startswith(f"reason: {cause}")]) == 1
