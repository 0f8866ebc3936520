"""Time generating bindings for cuDNN 9.19 and for CUDA's cuda.h, beside their peers.

    cargo install bindgen-cli --version 0.73.2 && pip install ctypesgen==1.1.1
    python benchmarks/generation.py

Every run is a whole process that parses the header and writes into an empty folder.
The tools take turns, so that a change in the machine's speed falls on all alike.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

RUNS = 15
ROOT = Path(__file__).parents[1]
STANDINS = ROOT / "headers" / "standins"
TARGETS = ("rust", "java", "python")
LOAD_LIBCLANG = "from clang import cindex; cindex.conf.lib"
RAW_PROFILE = 'format = 1\ndefines = ["CUDNN_WARN_DEPRECATED"]\nbind = ["cudnn*.h"]'
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float  # Of all of its processes.
    mebibytes: float  # Of the largest process.


def run_once(command: Command, folder: Path) -> Cost:
    shutil.rmtree(folder / "generated", ignore_errors=True)
    with (folder / "log").open("w") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{command} failed:\n{(folder / 'log').read_text()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def medians(
    commands: Mapping[str, Command], folder: Path, runs: int
) -> dict[str, Cost]:
    rounds = [
        {name: run_once(command, folder) for name, command in commands.items()}
        for _ in range(runs + 1)
    ][1:]
    return {
        name: Cost(
            statistics.median(each[name].seconds for each in rounds),
            statistics.median(each[name].cpu_seconds for each in rounds),
            statistics.median(each[name].mebibytes for each in rounds),
        )
        for name in commands
    }


def tool(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not on PATH\n\n{__doc__}")


def package_folder(name: str) -> Path:
    spec = find_spec(name) or sys.exit(f"{name} is not installed")
    return Path(next(iter(spec.submodule_search_locations or ())))


def bindgen(header: Path, files: str, *options: str) -> Command:
    only = ("--allowlist-file", files)
    clang = (f"-I{STANDINS}", *options)
    return [tool("bindgen"), header, *only, "-o", "out.rs", "--", *clang]


def each_target(header: Path) -> dict[str, Command]:
    return {each: [tool("cudnngen"), each, "--header", header] for each in TARGETS}


def compare(title: str, commands: Mapping[str, Command], folder: Path) -> None:
    costs = medians(commands, folder, RUNS)
    print(f"{title:10} {'seconds':>8} {'CPU':>6} {'MiB':>5} {'x bindgen':>10}")
    for name, cost in costs.items():
        print(
            f"{name:10} {cost.seconds:8.3f} {cost.cpu_seconds:6.3f} "
            f"{cost.mebibytes:5.0f} {cost.seconds / costs['bindgen'].seconds:10.2f}"
        )
    print()


def cudnn(header: Path, folder: Path) -> None:
    (folder / "cudnngen.toml").write_text(
        f"format = 1\n[[bindings]]\nheader = '{header}'\ntargets = {list(TARGETS)}\n"
    )
    (folder / "one_line.h").write_text("int f(void);\n")
    (folder / "raw.toml").write_text(RAW_PROFILE)
    parts = sorted(p for p in header.parent.glob("*.h") if "_v9" not in p.name)
    ours = tool("cudnngen")
    commands: dict[str, Command] = {
        "bindgen": bindgen(header, ".*cudnn.*", "-DCUDNN_WARN_DEPRECATED"),
        "ctypesgen": [tool("ctypesgen"), f"-I{STANDINS}", "-o", "out.py", *parts],
        **each_target(header),
        "generate": [ours, "generate"],
        # Where a run's time goes: each of these does more than the one before.
        "imports": [sys.executable, "-c", f"import click, jinja2; {LOAD_LIBCLANG}"],
        "one line": [ours, "rust", "--header", "one_line.h"],
        "raw only": [ours, "rust", "--header", header, "--profile", "raw.toml"],
    }
    compare(header.name, commands, folder)


def cuda(header: Path, folder: Path) -> None:
    commands = {"bindgen": bindgen(header, r".*/cuda\.h"), **each_target(header)}
    compare(header.name, commands, folder)


def scaling(header: Path, folder: Path) -> None:
    """Renamed copies of cuDNN's headers, once and ten times, above a tiny header."""
    for copy in range(10):
        for path in header.parent.glob("*.h"):
            text = re.sub("(?i)cudnn", rf"\g<0>x{copy}", path.read_text())
            (folder / path.name.replace("cudnn", f"cudnnx{copy}")).write_text(text)
    for count in (0, 1, 10):
        lines = [f'#include "cudnnx{copy}.h"\n' for copy in range(count)]
        (folder / f"times{count}.h").write_text("".join(lines) + "int f(void);\n")
    print("ten times the header, above start-up:")
    for target in TARGETS:
        commands = {
            name: [tool("cudnngen"), target, "--header", f"{name}.h"]
            for name in ("times0", "times1", "times10")
        }
        base, once, tenfold = medians(commands, folder, RUNS // 2).values()
        seconds = (tenfold.seconds - base.seconds) / (once.seconds - base.seconds)
        memory = (tenfold.mebibytes - base.mebibytes) / (
            once.mebibytes - base.mebibytes
        )
        print(f"{target:10} {seconds:.1f}x the time, {memory:.1f}x the memory")


def main() -> None:
    # bindgen gets the same libclang, and Python the bytecode that pip would install.
    os.environ.setdefault("LIBCLANG_PATH", str(package_folder("clang") / "native"))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    header = package_folder("nvidia.cudnn") / "include" / "cudnn.h"
    with tempfile.TemporaryDirectory() as folder:
        cudnn(header, Path(folder))
        cuda(package_folder("nvidia.cu13") / "include" / "cuda.h", Path(folder))
        scaling(header, Path(folder))


if __name__ == "__main__":
    main()
