"""Draw the picture of docs/trace.md from a timeline of some ResNet-50 training steps.

Run it as `python benchmarks/trace_picture.py TIMELINE.json > docs/trace.svg`.
"""

import json
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

Event = dict[str, Any]

LEFT, WIDTH, MIB = 110, 820, 2**20
CONVOLUTIONS = 53  # In one pass through the network.
COLOURS = {
    "convolution_forward": "#2166ac",
    "convolution_backward_data": "#1b9e77",
    "convolution_backward_filter": "#7b3294",
    "cudnnBatchNormalization": "#e66101",
    "": "#9aa0a6",
}


def colour(event: Event) -> str:
    return next(each for word, each in COLOURS.items() if word in event["name"])


def end(event: Event) -> float:
    return float(event["ts"] + event["dur"])


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, fill: str) -> str:
    size = f'width="{width:.2f}" height="{height}"'
    return f'<rect x="{x:.2f}" y="{y}" {size} fill="{fill}"/>'


class Axis:
    def __init__(self, events: list[Event]) -> None:
        self.start = float(events[0]["ts"])
        self.scale = WIDTH / (end(events[-1]) - self.start)

    def x(self, time: float) -> float:
        return LEFT + (time - self.start) * self.scale

    def bar(self, event: Event, y: int, height: int) -> str:
        width = max(event["dur"] * self.scale, 0.5)
        return box(self.x(event["ts"]), y, width, height, colour(event))

    def ticks(self, y: int, step: int, divisor: int, unit: str) -> Iterator[str]:
        for time in range(0, int(WIDTH / self.scale) + 1, step):
            x = self.x(self.start + time)
            yield box(x, y, 1, 5, "#555")
            yield text(x, y + 18, f"{time // divisor} {unit}", 'text-anchor="middle"')


def last_step(events: list[Event]) -> list[Event]:
    forward = [i for i, e in enumerate(events) if "convolution_forward" in e["name"]]
    return events[forward[-CONVOLUTIONS] :]


def whole_step(step: list[Event]) -> Iterator[str]:
    axis = Axis(step)
    title = "The cuDNN calls of one ResNet-50 training step, in host time"
    yield text(LEFT, 24, title, 'font-weight="bold"')
    threads = {step[0]["tid"]: ("main thread", 40), step[-1]["tid"]: ("autograd", 76)}
    for name, y in threads.values():
        yield box(LEFT, y, WIDTH, 30, "#f3f4f6")
        yield text(LEFT - 10, y + 19, name, 'text-anchor="end"')
    # The many descriptor calls are too short to see at this scale.
    yield from (axis.bar(e, threads[e["tid"]][1], 30) for e in step if is_work(e))
    yield from axis.ticks(108, 5000, 1000, "ms")


def is_work(event: Event) -> bool:
    return bool(event["cat"] == "device")


def one_layer(step: list[Event]) -> Iterator[str]:
    work = [i for i, each in enumerate(step) if is_work(each)]
    calls = step[work[-16] - 7 : work[-14] + 2]
    axis, whole = Axis(calls), Axis(step)
    left, right = whole.x(calls[0]["ts"]), whole.x(end(calls[-1]))
    outline = f"{left:.1f},106 {right:.1f},106 {LEFT + WIDTH},170 {LEFT},170"
    yield f'<polygon points="{outline}" fill="#000" opacity="0.06"/>'
    yield box(LEFT, 170, WIDTH, 30, "#f3f4f6")
    yield text(LEFT - 10, 189, "one layer", 'text-anchor="end"')
    yield from (axis.bar(each, 170, 30) for each in calls)
    yield from axis.ticks(202, 50, 1, "µs")
    for row, event in enumerate(filter(is_work, calls)):
        y, details = 250 + 22 * row, event["args"]
        read, written = details["bytes_read"] / MIB, details["bytes_written"] / MIB
        yield box(LEFT, y - 11, 12, 12, colour(event))
        yield text(LEFT + 20, y, event["name"])
        yield text(LEFT + 420, y, f"reads {read:.1f} MiB, writes {written:.1f} MiB")
    others = ("convolution_forward", "cudnnBackendExecute (convolution_forward)")
    for y, (key, name) in ((316, others), (338, ("", "Descriptors and queries"))):
        yield box(LEFT, y - 11, 12, 12, COLOURS[key])
        yield text(LEFT + 20, y, name)


def main(timeline: Path) -> None:
    step = last_step(json.loads(timeline.read_bytes())["traceEvents"])
    print(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 960 356"'
        ' font-family="sans-serif" font-size="13" fill="#222">',
        box(0, 0, 960, 356, "#fff"),
        *whole_step(step),
        *one_layer(step),
        "</svg>",
        sep="\n",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
