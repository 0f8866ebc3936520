"""GPU times, held to PyTorch's profiler, and what timing must leave undisturbed."""

import importlib.util
import json
import statistics
import unittest
from bisect import bisect
from collections import defaultdict

from tracing import Traced

SHORTEST_NS = 100_000


def scenario(name):
    traced = Traced(name, "timed.py", name)
    return traced, json.loads(traced.printed)


def beside_the_profiler(name):
    """Each long call, with the start and the length of the kernels that it launched."""
    traced, clocks = scenario(name)
    profile = json.loads((traced.folder / "profile.json").read_text())
    origin = profile["baseTimeNanoseconds"] - clocks["epoch_minus_monotonic"]
    events = defaultdict(list)
    for each in profile["traceEvents"]:
        events[each.get("cat")].append(each)
    launches = {
        each["args"]["correlation"]: origin + 1000 * (each["ts"] + each["dur"] / 2)
        for each in events["cuda_runtime"] + events["cuda_driver"]
    }
    calls = sorted(traced.timed, key=lambda each: each["time_ns"])
    starts, kernels = [each["time_ns"] for each in calls], defaultdict(list)
    for kernel in events["kernel"] + events["gpu_memset"] + events["gpu_memcpy"]:
        launched = launches[kernel["args"]["correlation"]]
        index = bisect(starts, launched) - 1
        if launched < starts[index] + calls[index]["duration_ns"]:
            kernels[index].append(kernel)
    for index, own in kernels.items():
        first = min(each["ts"] for each in own)
        length = 1000 * (max(each["ts"] + each["dur"] for each in own) - first)
        if length > SHORTEST_NS:
            yield calls[index], origin + 1000 * first, length


def overlap_of(call):
    """How long the host was still in the call after the GPU had reached it."""
    return call["time_ns"] + call["duration_ns"] - call["gpu"]["time_ns"]


def show(title, values):
    least, median, most = min(values), statistics.median(values), max(values)
    print(f"\n{title}, of {len(values)}: {least:.3f} < {median:.3f} < {most:.3f}")


def channels(call):
    return str(call["accesses"][0]["shape"][1])


class Contexts(unittest.TestCase):
    def test_a_reset_loses_only_the_times_of_a_handle_that_is_still_open(self):
        timed = Traced("reset", "reset.py").timed
        self.assertEqual(len(timed), 30)
        self.assertTrue(all("gpu" in each for each in timed[:10] + timed[20:]))


@unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
class PyTorch(unittest.TestCase):
    @unittest.skipUnless(importlib.util.find_spec("torchvision"), "no torchvision")
    def test_resnet_agrees_with_the_profiler(self):
        ratios, lags = [], []
        for call, start, length in beside_the_profiler("resnet"):
            ours = call["gpu"]["duration_ns"]
            # The report marks a time with such an overlap as an upper bound.
            if (overlap := overlap_of(call)) > 0:
                self.assertTrue(0.9 * length < ours < 1.1 * length + overlap, call)
            else:
                ratios.append(ours / length)
                lags.append((start - call["gpu"]["time_ns"]) / 1000)
        show("Our time over the profiler's", ratios)
        show("Microseconds from our start to the profiler's", lags)
        self.assertGreater(len(ratios), 300)
        self.assertLess(max(abs(each - 1) for each in ratios), 0.1)
        self.assertLess(abs(statistics.median(lags)), 200)

    def test_an_idle_gpu_adds_no_more_than_the_host_time(self):
        compared = list(beside_the_profiler("idle"))
        extra = [call["gpu"]["duration_ns"] - length for call, _, length in compared]
        show("Microseconds added on an idle GPU", [each / 1000 for each in extra])
        self.assertGreater(len(extra), 10)
        self.assertGreater(min(extra), -1000)
        host = statistics.median(call["duration_ns"] for call, _, _ in compared)
        self.assertLess(statistics.median(extra), host + 10_000)

    def test_the_program_never_waits_and_its_last_calls_are_timed(self):
        traced, seen = scenario("streams")
        self.assertEqual(seen["finished"], [False, False])
        self.assertEqual(len(traced.timed), 42)
        for call in traced.timed:
            self.assertEqual(call["gpu"]["stream"], seen["streams"][channels(call)])
        for call in traced.timed[2:]:
            self.assertGreater(call["gpu"]["time_ns"], call["time_ns"] + 50_000_000)

    def test_capture_is_not_spoiled(self):
        traced, seen = scenario("capture")
        self.assertTrue(seen["is_right"])
        runs = [each for each in traced.calls if each["accesses"]]
        outcomes = [
            (channels(each), "captured" in each, "gpu" in each) for each in runs
        ]
        expected = [("64", False, True)] * 2 + [("64", True, False)]
        self.assertCountEqual(outcomes, expected + [("128", False, True)] * 21)
