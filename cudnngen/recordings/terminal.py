"""Tables and quantities, laid out for a terminal."""

from collections.abc import Sequence

Row = Sequence[str]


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
