"""The table of layers, laid out for a terminal."""

from cudnngen.recordings.layers import Layer, Times
from cudnngen.recordings.terminal import Row, in_time, table
from cudnngen.recordings.wording import Wording

MOST_DOUBT = 0.1  # A GPU time that may be off by more is marked.


def layer_table(layers: list[Layer], wording: Wording) -> str:
    is_timed = any(each.first.timed or each.later.timed for each in layers)
    headings: Row = ("calls", "host time", "each", "first")
    title = "Layers, by host time (for the kernels' time, record with --gpu-time)"
    if is_timed:
        headings = ("calls", "GPU time", "each", "first", "host each", "first")
        title = "Layers, by GPU time"
    figures = [(gpu_cells if is_timed else host_cells)(each) for each in layers]
    rows = [
        (*cells, description)
        for cells, description in zip(figures, described(layers, wording), strict=True)
    ]
    text = table(title, [(*headings, ""), *rows], numbers=len(headings))
    if any(cell.startswith("<") for cells in figures for cell in cells):
        text += "\n  < At most: the GPU was waiting for the host to launch the kernels."
    return text


def described(layers: list[Layer], wording: Wording) -> list[str]:
    """Knobs and options are many, so only those that tell rows apart are shown."""
    rows = [
        (wording.layer(each.example), wording.details(each.example)) for each in layers
    ]
    shared: dict[str, set[str]] = {}
    for text, details in rows:
        shared.setdefault(text, set(details)).intersection_update(details)
    return [
        f"{text}  {' '.join(each for each in details if each not in shared[text])}"
        for text, details in rows
    ]


def host_cells(layer: Layer) -> Row:
    first, later = layer.first, layer.later
    total = in_time(later.host_ns) if later.calls else ""
    return f"{first.calls + later.calls:,}", total, host_mean(later), host_mean(first)


def gpu_cells(layer: Layer) -> Row:
    first, later = layer.first, layer.later
    return (
        f"{first.calls + later.calls:,}",
        gpu_time(later, 1),
        gpu_time(later, later.timed),
        gpu_time(first, first.timed),
        host_mean(later),
        host_mean(first),
    )


def host_mean(times: Times) -> str:
    return in_time(times.host_ns // times.calls) if times.calls else ""


def gpu_time(times: Times, divisor: int) -> str:
    if not times.timed:
        return ""
    mark = "<" * (times.doubtful_ns > MOST_DOUBT * times.gpu_ns)
    return mark + in_time(times.gpu_ns // divisor)
