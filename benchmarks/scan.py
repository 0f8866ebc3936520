"""Time `cudnngen diff`, offline and with a scan of a million lines, beside grep.

Run it as `python benchmarks/scan.py`, on a machine that is doing nothing else.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

RUNS = 5
FILES, LINES_PER_FILE = 2500, 400
FILES_PER_FOLDER = 25
DIFF = (sys.executable, "-m", "cudnngen", "diff", "8.9.7", "9.19", "--fail-on=never")

# By suffix: two lines of ordinary code, which use cuDNN but nothing that changes.
FILLER = {
    ".cpp": "// Step {n}.\nint step{n}(H h) {{ return cudnnDestroy(h) + {n}; }}\n",
    ".cu": "/* Step {n}. */\n__global__ void step{n}(float *x) {{ x[0] *= {n}; }}\n",
    ".rs": "/// Step {n}.\nfn step{n}(h: H) -> i32 {{ cudnnDestroy(h).0 + {n} }}\n",
    ".java": "// Step {n}.\nint step{n}(H h) {{ return cudnnDestroy(h) + {n}; }}\n",
    ".py": 'def step{n}(h):  # Step {n}.\n    return cudnnDestroy(h), "{n}"\n',
}
USE = "cudnnRNNForwardInference(h);\n"


def write_tree(root: Path, every: int) -> int:
    """Plants a use in one file in `every`, and returns how many that is."""
    texts = [
        (suffix, "".join(filler.format(n=n) for n in range(LINES_PER_FILE // 2)))
        for suffix, filler in FILLER.items()
    ]
    for number in range(FILES):
        group, place = divmod(number, FILES_PER_FOLDER)
        suffix, text = texts[group % len(texts)]
        path = root / f"part{group}" / f"file{place}{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + USE * (place % every == 0), "utf-8")
    return FILES // every


def output(command: Sequence[str]) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def medians(command: Sequence[str]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    clock, cpu = [], []
    for _ in range(RUNS):
        start, spent = time.perf_counter(), cpu_seconds()
        output(command)
        clock.append(time.perf_counter() - start)
        cpu.append(cpu_seconds() - spent)
    return statistics.median(clock), statistics.median(cpu)


def row(what: str, ours: Sequence[str], peer: str, theirs: Sequence[str]) -> str:
    (clock, cpu), (_, other) = medians(ours), medians(theirs)
    cells = [what, f"{clock:.2f} s", f"{cpu:.2f} s", peer, f"{cpu / other:.2f}"]
    return f"| {' | '.join(cells)} |"


def scan_row(scratch: Path, every: int) -> str:
    tree, names = scratch / f"tree{every}", scratch / "names"
    planted = write_tree(tree, every)
    scan = (*DIFF, "--scan", str(tree))
    report = json.loads(output((*scan, "--format=json")))
    if len(report["uses"]) != planted:
        raise SystemExit(f"found {len(report['uses'])} of {planted} uses")
    changes = (each for each in report["changes"] if each["kind"] != "added")
    names.write_text("\n".join(each["name"] for each in changes), "utf-8")
    what = (
        f"`--scan`, {FILES * LINES_PER_FILE:,} lines, with a use in {planted:,} files"
    )
    return row(what, scan, "grep", ("grep", "-rnwFf", str(names), str(tree)))


def main() -> None:
    # A -D makes the diff read NVIDIA's headers and not the shipped snapshots.
    from_headers = (*DIFF, "-D", "FROM_HEADERS")
    output(from_headers)  # Any download happens here, untimed.
    print("| Task | Clock | CPU | Beside | Ratio of CPU |\n|---|---|---|---|---|")
    print(row("`diff 8.9.7 9.19`", DIFF, "The same from headers", from_headers))
    with tempfile.TemporaryDirectory() as scratch:
        for every in (FILES_PER_FOLDER, 1):
            print(scan_row(Path(scratch), every))


if __name__ == "__main__":
    main()
