"""What the benchmarks of a call's cost share."""

import argparse
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import Timer

ROOT = Path(__file__).absolute().parents[1]
PROGRAMS = ROOT / "benchmarks" / "calls"

Step = Callable[[Path], None]


def output(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True)


def best_times(
    timers: Iterable[Timer], calls: int = 200, rounds: int = 5000
) -> list[float]:
    """Nanoseconds for a call in each timer's best round.

    Rounds are short, so that some are never interrupted. The timers take turns, so that
    a busy spell does not fall on one of them.
    """
    turns = list(timers)
    table = [[timer.timeit(calls) for timer in turns] for _ in range(rounds)]
    return [min(column) / calls * 1e9 for column in zip(*table, strict=True)]


def build_and_measure(description: str, build: Step, measure: Step) -> None:
    """The command line, which can leave the timing to a machine that has no cargo."""
    parser = argparse.ArgumentParser(description=description)
    half = parser.add_mutually_exclusive_group()
    half.add_argument("--build", type=Path, help="only build, into this folder")
    half.add_argument("--built", type=Path, help="only time what this folder holds")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(options.build or options.built or scratch).absolute()
        if not options.built:
            folder.mkdir(parents=True, exist_ok=True)
            build(folder)
        if not options.build:
            measure(folder)
