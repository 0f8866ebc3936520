"""GPU times, on a mock GPU whose kernels take as long as they are told to."""

import json
import signal
from collections import defaultdict
from itertools import pairwise

import pytest

from tests.support import run
from tests.trace.kit import calls_in, of, report, section

TIMING = {"CUDNN_TRACE_GPU_TIME": "1"}
MILLISECOND = 1_000_000


def timed_calls(kit, scenario, trace, status=0):
    """The calls that launch a kernel, each joined with its time."""
    env = kit.environment(trace) | TIMING
    result = run(kit.timed_program, scenario, env=env, status=status)
    assert result.stderr == ""
    calls = {}
    for line in of("cudnnScaleTensor", calls_in(trace)):
        key = line["thread"], line["time_ns"]
        if line["format"] == 1:
            calls[key] = line
        else:
            assert calls[key]["timed"] and "gpu" not in calls[key]
            calls[key]["gpu"] = line["gpu"]
    return list(calls.values()), result.stdout


def with_time(calls):
    return [each["accesses"][0]["shape"][0] for each in calls if "gpu" in each]


def test_the_program_does_not_wait_and_its_last_calls_are_timed(sanitized, trace):
    (*queued, other_device, null_stream, failed), _ = timed_calls(
        sanitized, "layers", trace
    )
    # Only the first finds its stream idle, and so includes the host's time.
    assert queued[0]["gpu"]["duration_ns"] >= 500 * MILLISECOND
    times = [each["gpu"]["duration_ns"] / MILLISECOND for each in queued[1:]]
    assert times == [11, 1, 11, 1, 11, 1, 11]
    assert 0 <= queued[0]["time_ns"] - queued[0]["gpu"]["time_ns"] < 500 * MILLISECOND
    places = [each["gpu"] for each in (queued[0], other_device, null_stream)]
    assert [each["device"] for each in places] == [0, 1, 0]
    assert places[0]["stream"] == queued[0]["arguments"]["handle"]
    assert places[2]["stream"] is None
    assert failed["failed"] and "timed" not in failed


def test_threads_and_devices_share_few_events(sanitized, trace):
    calls, printed = timed_calls(sanitized, "threads", trace)
    assert len(with_time(calls)) == 801 and int(printed) < 801
    by_stream = defaultdict(list)
    for call in calls[1:]:
        assert call["gpu"]["duration_ns"] >= MILLISECOND / 10 - 1
        by_stream[call["gpu"]["device"], call["gpu"]["stream"]].append(call)
    assert sorted(device for device, _ in by_stream) == [0, 0, 1, 1]
    assert all(with_time(each) == [*range(1, 201)] for each in by_stream.values())


def test_a_capture_gets_no_events_and_no_thread_spoils_it(sanitized, trace):
    calls, _ = timed_calls(sanitized, "capture", trace)
    assert with_time(calls) == [1, 3, 5]
    assert ["captured" in each for each in calls] == [False, True, False, False, False]
    assert "No GPU time for 1 call that a CUDA graph captured" in report(trace).stdout


def test_a_reset_context_gets_new_events(sanitized, trace):
    assert with_time(timed_calls(sanitized, "resets", trace)[0]) == [1, 3]


def test_a_child_does_not_repeat_a_time(kit, trace):
    assert with_time(timed_calls(kit, "forks", trace)[0]) == [1]


def test_times_are_written_without_another_call(kit, trace):
    calls, _ = timed_calls(kit, "killed", trace, status=-signal.SIGKILL)
    assert with_time(calls) == [1, 2]


def test_a_hung_kernel_does_not_keep_the_program_from_ending(kit, trace):
    assert with_time(timed_calls(kit, "hangs", trace)[0]) == []
    assert "1 call that the GPU was not seen to finish" in report(trace).stdout


def test_nothing_is_timed_unasked(kit, trace):
    assert run(kit.timed_program, "threads", env=kit.environment(trace)).stdout == "0\n"
    assert {each["format"] for each in calls_in(trace)} == {1}


@pytest.fixture(scope="module")
def layers(kit, tmp_path_factory):
    trace = tmp_path_factory.mktemp("layers") / "trace"
    timed_calls(kit, "layers", trace)
    return trace


def test_the_report_ranks_by_gpu_time_with_first_calls_apart(layers):
    result = report(layers)
    _, slow, fast, *once = section(result, "Layers, by GPU time")
    assert slow.startswith("4 33.0 ms 11.0 ms 11.0 ms ")
    assert slow.endswith("cudnnScaleTensor float 2x3x4x5/0231")
    assert fast.startswith("4 3.0 ms 1.0 ms 5") and "float 1x3x4x5/231" in fast
    assert len([each for each in once if each.startswith("1 ")]) == 2
    assert "36.0 ms of GPU time, without first calls" in result.stdout
    assert section(result, "Calls")[1].startswith("11 1 36.0 ms")


@pytest.mark.parametrize(("host_ms", "shown"), [(1, "11.0 ms"), (2, "<11.0 ms")])
def test_a_time_in_which_the_gpu_may_have_waited_is_marked(
    layers, trace, host_ms, shown
):
    lines = calls_in(layers)
    call = of("cudnnScaleTensor", lines)[1]
    (timing,) = (e for e in lines if "gpu" in e and e["time_ns"] == call["time_ns"])
    call["duration_ns"] = host_ms * MILLISECOND
    timing["gpu"]["time_ns"] = call["time_ns"]
    trace.write_text(f"{json.dumps(call)}\n{json.dumps(timing)}\n")
    assert section(report(trace), "Layers")[1].startswith(f"1 {shown} ")


def test_the_timeline_has_a_track_for_each_stream(layers, tmp_path):
    report(layers, "--perfetto", tmp_path / "timeline.json")
    events = json.loads((tmp_path / "timeline.json").read_text())["traceEvents"]
    names = {each["tid"]: each["args"]["name"] for each in events if each["ph"] == "M"}
    tracks = defaultdict(list)
    for each in events:
        if each.get("cat") == "gpu":
            tracks[names[each["tid"]]].append(each)
    first, second, *_ = of("cudnnScaleTensor", calls_in(layers))
    busy = f"GPU 0, stream {first['arguments']['handle']}"
    assert len(tracks) == 3 and len(tracks["GPU 0, stream default"]) == 1
    assert [each["dur"] for each in tracks[busy][1:]] == [11000, 1000] * 3 + [11000]
    assert tracks[busy][1]["args"]["called_at"] == second["time_ns"] / 1000
    for earlier, later in pairwise(tracks[busy]):
        assert later["ts"] >= earlier["ts"] + earlier["dur"] - 1


def test_without_a_driver_there_is_one_warning(kit, trace, tmp_path):
    kit.build_timed(tmp_path, "libother.so")
    result = run(tmp_path / "timed", "capture", env=kit.environment(trace) | TIMING)
    (warning,) = result.stderr.splitlines()
    assert "has not loaded libcuda.so.1" in warning
    assert len(of("cudnnScaleTensor", calls_in(trace))) == 5
