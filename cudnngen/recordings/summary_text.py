"""A summary, laid out for a terminal."""

from collections.abc import Iterator, Mapping

from cudnngen.recordings.layer_table import layer_table
from cudnngen.recordings.problems import Problem
from cudnngen.recordings.terminal import (
    Row,
    counted,
    in_bytes,
    in_time,
    printable,
    table,
)
from cudnngen.recordings.trace_summary import Summary, Usage


def sections(summary: Summary, advice: Mapping[str, str]) -> Iterator[str]:
    yield headline(summary)
    if not summary.total.calls:
        return
    if layers := summary.layers.ranked():
        yield layer_table(layers, summary.wording)
    yield call_table(summary)
    yield failures(summary)
    if summary.no_engine.count:
        title = f"No engine was found: {counted(summary.no_engine.count, 'time')}"
        yield "\n".join([title, *examples(summary.no_engine, "  ")])
    workspaces = [
        (in_bytes(size), counted(count, "call"), label)
        for (size, label), count in sorted(summary.workspaces.items(), reverse=True)
    ]
    yield table("Largest workspaces", workspaces, numbers=2)
    leaks = [(f"{count:,}", type_) for type_, count in summary.leaks.most_common()]
    yield table("Leaked descriptors", leaks)
    deprecated = {name: advice.get(name, "") for name in summary.deprecated}
    yield advised("Deprecated calls", summary, deprecated)


def headline(summary: Summary) -> str:
    total = summary.total
    text = (
        f"{counted(total.calls, 'call')}, {total.failures:,} failed, "
        f"{in_time(total.host_ns)} of host time\n"
        f"{in_bytes(total.bytes_read)} read, {in_bytes(total.bytes_written)} written"
    )
    if summary.unsized:
        text += f", and {counted(summary.unsized, 'buffer')} of unknown size"
    if total.gpu_ns:
        text += f"\n{in_time(total.gpu_ns)} of GPU time, without first calls"
    if summary.captured:
        calls = counted(summary.captured, "call")
        text += f"\nNo GPU time for {calls} that a CUDA graph captured"
    if summary.unfinished:
        calls = counted(summary.unfinished, "call")
        text += f"\nNo GPU time for {calls} that the GPU was not seen to finish"
    return text


def advised(title: str, summary: Summary, advice: Mapping[str, str]) -> str:
    rows = [
        (f"{count:,}", name, advice[name])
        for name, count in summary.functions.most_common()
        if name in advice
    ]
    return table(title, rows)


def call_table(summary: Summary) -> str:
    is_timed = bool(summary.total.gpu_ns)
    timed = ["GPU time"] * is_timed
    headings = ("calls", "failed", *timed, "host time", "read", "written")
    ranked = sorted(
        summary.by_label.items(), key=lambda each: (-each[1].gpu_ns, -each[1].host_ns)
    )
    rows = [(*usage_cells(usage, is_timed), label) for label, usage in ranked]
    return table("Calls", [(*headings, ""), *rows], numbers=len(headings))


def usage_cells(usage: Usage, is_timed: bool) -> Row:
    return (
        f"{usage.calls:,}",
        f"{usage.failures:,}" if usage.failures else "",
        *[in_time(usage.gpu_ns) if usage.gpu_ns else ""] * is_timed,
        in_time(usage.host_ns),
        in_bytes(usage.bytes_read) if usage.bytes_read else "",
        in_bytes(usage.bytes_written) if usage.bytes_written else "",
    )


def failures(summary: Summary) -> str:
    ranked = sorted(summary.failures.items(), key=lambda each: -each[1].count)
    rows = [(f"{each.count:,}", *key, each.first_cause) for key, each in ranked]
    title, *headings = table("Failures", rows).splitlines()
    lines = [title]
    for heading, (_, problem) in zip(headings, ranked, strict=True):
        lines += [heading, *examples(problem, "      ", problem.first_cause)]
    return "\n".join(lines)


def examples(problem: Problem, indent: str, known_cause: str = "") -> Iterator[str]:
    for subject, example in problem.examples.items():
        causes = (f"reason: {each}" for each in example.causes if each != known_cause)
        for index, line in enumerate([*subject, *causes]):
            if index == 0 and example.count < problem.count:
                line += f" ({counted(example.count, 'time')})"
            yield f"{indent}{'  ' if index else '- '}{printable(line)}"
    if rest := problem.count - sum(each.count for each in problem.examples.values()):
        yield f"{indent}- and {rest:,} more"
