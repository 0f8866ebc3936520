"""A summary, laid out for a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from cudnngen.recordings.trace_summary import Summary, Usage

Row = Sequence[str]


def sections(summary: Summary, advice: Mapping[str, str]) -> Iterator[str]:
    yield headline(summary)
    if not summary.total.calls:
        return
    by_time = sorted(summary.by_label.items(), key=lambda each: -each[1].duration_ns)
    headings = ("calls", "failed", "host time", "read", "written", "")
    calls = [(*usage_cells(usage), label) for label, usage in by_time]
    yield table("Calls", [headings, *calls], numbers=5)
    failures = [
        (f"{count:,}", *key, summary.reasons.get(key, ""))
        for key, count in summary.failures.most_common()
    ]
    yield table("Failures", failures)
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
        f"{in_time(total.duration_ns)} of host time\n"
        f"{in_bytes(total.bytes_read)} read, {in_bytes(total.bytes_written)} written"
    )
    if summary.unsized:
        text += f", and {counted(summary.unsized, 'buffer')} of unknown size"
    return text


def advised(title: str, summary: Summary, advice: Mapping[str, str]) -> str:
    rows = [
        (f"{count:,}", name, advice[name])
        for name, count in summary.functions.most_common()
        if name in advice
    ]
    return table(title, rows)


def usage_cells(usage: Usage) -> Row:
    return (
        f"{usage.calls:,}",
        f"{usage.failures:,}" if usage.failures else "",
        in_time(usage.duration_ns),
        in_bytes(usage.bytes_read) if usage.bytes_read else "",
        in_bytes(usage.bytes_written) if usage.bytes_written else "",
    )


def table(title: str, rows: Sequence[Row], numbers: int = 1) -> str:
    """The first columns hold numbers, and are aligned to the right."""
    if not rows:
        return f"{title}: none"
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [title]
    for row in cells:
        padded = (
            cell.rjust(width) if column < numbers else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        lines.append(f"  {'  '.join(padded)}".rstrip())
    return "\n".join(lines)


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def in_bytes(size: int) -> str:
    return scaled(size, 1024, ("B", "KiB", "MiB", "GiB", "TiB"))


def in_time(nanoseconds: int) -> str:
    return scaled(nanoseconds, 1000, ("ns", "us", "ms", "s"))


def scaled(value: int, step: int, units: Sequence[str]) -> str:
    power = sum(value >= step**each for each in range(1, len(units)))
    return f"{value / step**power:,.{1 if power else 0}f} {units[power]}"
