"""`cudnngen report`, on traces that the recorder wrote."""

import json
import tracemalloc

import pytest

from tests.trace.kit import calls_in, report, section


@pytest.fixture
def convolution(kit, trace):
    kit.run("convolution", trace=trace, device=True)
    return trace


def test_it_sums_up(convolution):
    result = report(convolution)
    counts, memory = result.stdout.splitlines()[:2]
    assert counts.startswith("16 calls, 3 failed")
    # Twice x and w, and the blended y; failed calls and the workspace do not count.
    assert memory == f"{(2 * (480 + 144) + 240) / 1024:.1f} KiB read, 480 B written"
    heading, given = section(result, "Failures")[-2:]
    assert "1 cudnnSetTensor4dDescriptor CUDNN_STATUS_BAD_PARAM (n <= 0)" in heading
    assert given == "- format=tensor_nchw dataType=float n=-1 c=3 h=4 w=5"
    workspaces = section(result, "Largest workspaces")
    assert workspaces == ["64 B 1 call cudnnConvolutionForward"]
    assert section(result, "Deprecated")[0].startswith("2 cudnnConvolutionForward")
    assert "Leaked descriptors: none" in result.stdout and result.stderr == ""


def test_executions_are_told_apart(kit, trace):
    kit.run("graphs", trace=trace, device=True)
    result = report(trace)
    label = "36 B 48 B cudnnBackendExecute (convolution_forward + pointwise)"
    assert any(label in row for row in section(result, "Calls"))
    assert "8 buffers of unknown size" in result.stdout


def test_leaks(convolution):
    lines = convolution.read_text().splitlines(keepends=True)
    create, destroy = lines[0], lines[-1]
    child = destroy.replace('"process":', '"process":1')
    convolution.write_text("".join([*lines[:-1], child]))
    assert section(report(convolution), "Leaked") == ["1 cudnnTensorDescriptor_t"]
    # Another thread got the address before the line that frees it was written.
    convolution.write_text(create + create + destroy)
    assert section(report(convolution), "Leaked") == ["1 cudnnTensorDescriptor_t"]


def test_against_a_release(kit, trace):
    kit.run("errors", trace=trace)
    assert "Not in cuDNN 9.29.0: none" in report(trace, "--against", "9.29").stdout
    older = report(trace, "--against", "8.9.7", status=1)
    assert section(older, "Not in cuDNN 8.9.7") == ["5 cudnnGetLastErrorString"]
    assert "no file, folder or release" in report(trace, "--against=x", status=2).stderr


def test_the_timeline(convolution, tmp_path):
    report(convolution, "--perfetto", tmp_path / "timeline.json")
    events = json.loads((tmp_path / "timeline.json").read_text())["traceEvents"]
    for event, call in zip(events, calls_in(convolution), strict=True):
        assert (event["name"], event["ph"]) == (call["function"], "X")
        assert (event["pid"], event["tid"]) == (call["process"], call["thread"])
        assert event["ts"] == call["time_ns"] / 1000
        assert event["dur"] == call["duration_ns"] / 1000
        assert event["args"]["accesses"] == call["accesses"]


def test_the_timeline_replaces_no_trace_and_is_never_half_written(
    convolution, tmp_path
):
    whole = convolution.read_text()
    another = tmp_path / "another"
    another.write_text(whole)
    for each in (convolution, another):
        report(convolution, "--perfetto", each, status=2)
        assert each.read_text() == whole
    earlier = tmp_path / "timeline.json"
    earlier.touch()
    for _ in range(2):
        report(convolution, "--perfetto", earlier)
    written = earlier.read_text()
    convolution.write_text(whole + whole.replace('"format":1', '"format":3'))
    assert "format 3" in report(convolution, "--perfetto", earlier, status=2).stderr
    assert earlier.read_text() == written != ""
    assert set(tmp_path.iterdir()) == {convolution, another, earlier}


@pytest.mark.parametrize("text", ["import torch\n", '{"traceEvents": []}'])
def test_the_timeline_replaces_no_other_file(convolution, tmp_path, text):
    (other := tmp_path / "other").write_text(text)
    result = report(convolution, "--perfetto", other, status=2)
    assert "exists and is not a timeline" in result.stderr and other.read_text() == text


def test_an_empty_trace_is_said_to_be_so_and_passes_no_check(trace):
    trace.touch()
    assert "holds no calls" in report(trace).stderr
    result = report(trace, "--against", "9.29", status=1)
    assert "Nothing can be checked against cuDNN 9.29" in result.stdout


def test_a_trace_reads_up_to_its_last_whole_line(convolution):
    whole = convolution.read_bytes()
    for length in range(1, len(whole) - 2, 397):
        convolution.write_bytes(kept := whole[:length].rstrip(b"}\n"))
        result = report(convolution)
        assert result.stdout.startswith(f"{kept.count(10)} call")
        assert f":{kept.count(10) + 1}: a line is cut short" in result.stderr


def test_what_another_process_wrote_after_a_crash_is_read(convolution):
    whole = convolution.read_text()
    convolution.write_text(whole[:-20] + whole + '{"function": []}\n[]\n')
    result = report(convolution)
    assert result.stdout.startswith("31 calls")
    assert ":16: a line is cut short or damaged, as are 2 more" in result.stderr


def test_an_editors_bom_and_line_ends_change_nothing(convolution):
    clean = report(convolution).output
    text = convolution.read_text() + "\n"
    convolution.write_text(text, "utf-8-sig", newline="\r\n")
    assert report(convolution).output == clean


@pytest.mark.parametrize("number", [-1, 10**400], ids=["negative", "huge"])
def test_a_number_that_no_tracer_writes_is_damage(convolution, number, tmp_path):
    line = json.dumps(calls_in(convolution)[0] | {"duration_ns": number})
    convolution.write_text(f"{convolution.read_text()}{line}\n")
    result = report(convolution, "--perfetto", tmp_path / "timeline.json")
    assert result.stdout.startswith("16 calls")
    assert ":17: a line is cut short or damaged" in result.stderr


def test_an_unwritable_timeline_is_named(convolution):
    result = report(convolution, "--perfetto", "/proc/timeline.json", status=2)
    assert result.stderr.startswith("error: cannot write /proc/timeline.json: ")


@pytest.mark.parametrize(
    "data",
    [
        *(b"notes", b"\nnotes\n", b'{"a": 1}\n', b'\r\n{"a": 1}\n', b"7\n"),
        *(b"\x1f\x8b\xff\x00", b'{"function": "f", "format": "json"}\n'),
    ],
)
def test_other_files_are_refused(trace, data):
    trace.write_bytes(data)
    assert "is not a trace" in report(trace, status=2).stderr


def test_memory_does_not_grow_with_the_trace(kit, trace, tmp_path):
    peaks = []
    for times in (1, 100, 1000):  # The first loads modules.
        kit.run("plain", times, trace=trace)
        tracemalloc.start()
        report(trace, "--perfetto", tmp_path / "timeline.json")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 50_000 < trace.stat().st_size
