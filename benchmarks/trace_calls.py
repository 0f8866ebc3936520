"""Time one cheap cuDNN call under the tracer, beside cuDNN's own log of calls.

Run it as `python benchmarks/trace_calls.py DIR`, where DIR holds a built tracer and
NVIDIA's wheel is installed. It needs no GPU.
"""

import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

SOURCE = Path(__file__).with_suffix(".c")
HOOK = "void fromCudnnApiName(const char *name) {}"


def compile_c(*arguments: str | Path) -> None:
    subprocess.run(["cc", "-O2", *arguments], check=True)


def nanoseconds(program: Path, settings: dict[str, str]) -> float:
    return float(subprocess.check_output([program], env={**os.environ, **settings}))


def main(tracer: Path, scratch: Path) -> None:
    folder = Path(import_module("nvidia.cudnn").__path__[0], "lib")
    program, hooks = scratch / "program", scratch / "hooks.so"
    library = next(folder.glob("libcudnn.so.*"))
    compile_c("-I", tracer, "-o", program, SOURCE, library, f"-Wl,-rpath,{folder}")
    (scratch / "hooks.c").write_text(HOOK, "utf-8")
    compile_c("-shared", "-fPIC", "-o", hooks, scratch / "hooks.c")
    idle = {"LD_PRELOAD": str(tracer / "libcudnn_trace.so")}
    recording = idle | {"CUDNN_TRACE_FILE": str(scratch / "trace.jsonl")}
    variants = {
        "No tracer": {},
        "Tracer with no hooks or file": idle,
        "An empty hook": idle | {"CUDNN_TRACE_HOOKS": str(hooks)},
        "Recorder": recording,
        "Recorder, synchronous": recording | {"CUDNN_TRACE_SYNC": "1"},
        "cuDNN's own log, to `/dev/null`": {
            "CUDNN_LOGLEVEL_DBG": "3",
            "CUDNN_LOGDEST_DBG": os.devnull,
        },
    }
    times = {name: nanoseconds(program, each) for name, each in variants.items()}
    plain = times["No tracer"]
    print("| Variant | Call | Added | Ratio |\n|---|---|---|---|")
    for name, each in times.items():
        print(
            f"| {name} | {each:,.0f} ns | {each - plain:,.0f} ns | {each / plain:.1f} |"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch))
