"""Time ResNet-50 training steps with the recorder on, beside the same without it.

Run it as `python benchmarks/trace_resnet.py DIR/libcudnn_trace.so`, with torchvision
and a GPU. Each variant is a process of its own, and they take turns, so that drift
falls on all alike. A second untraced process shows the noise.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

ROUNDS, STEPS = 9, 5
# A small batch leaves the GPU waiting for the host, which is the worst case.
SETTINGS = ((128, "float32"), (128, "bfloat16"), (32, "float32"))


def serve() -> None:
    """For each line of input, train for a few steps and print the seconds of one."""
    torch, models = import_module("torch"), import_module("torchvision.models")
    model = models.resnet50().cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-4, momentum=0.9)
    for line in sys.stdin:
        batch, precision = SETTINGS[int(line)]
        images = torch.randn(batch, 3, 224, 224, device="cuda")
        labels = torch.randint(1000, (batch,), device="cuda")
        for step in range(1 + STEPS):
            if step == 1:  # The first follows a pause, which training does not have.
                torch.cuda.synchronize()
                start = time.perf_counter()
            optimizer.zero_grad()
            with torch.autocast("cuda", torch.bfloat16, precision == "bfloat16"):
                loss = torch.nn.functional.cross_entropy(model(images), labels)
            loss.backward()
            optimizer.step()
        torch.cuda.synchronize()
        print((time.perf_counter() - start) / STEPS, flush=True)


class Trainer:
    def __init__(self, stack: ExitStack, **settings: str) -> None:
        command = [sys.executable, __file__, "--serve"]
        pipe, environment = subprocess.PIPE, {**os.environ, **settings}
        self.process = stack.enter_context(
            subprocess.Popen(
                command, stdin=pipe, stdout=pipe, env=environment, text=True
            )
        )

    def start(self, setting: int) -> "Trainer":
        print(setting, file=self.process.stdin, flush=True)
        return self

    def seconds(self) -> float:
        assert self.process.stdout
        return float(self.process.stdout.readline())


def row(setting: int, trainers: list[Trainer]) -> str:
    for warming in [each.start(setting) for each in trainers]:
        warming.seconds()
    rounds = [[t.start(setting).seconds() for t in trainers] for _ in range(ROUNDS)]
    ratios = (
        statistics.median(each[column] / each[0] for each in rounds)
        for column in range(1, len(trainers))
    )
    step = f"{1000 * statistics.median(each[0] for each in rounds):.1f} ms"
    cells = (*SETTINGS[setting], step, *(f"{ratio:.3f}" for ratio in ratios))
    return f"| {' | '.join(map(str, cells))} |"


def main(tracer: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        batched, synchronous = Path(scratch, "batched"), Path(scratch, "synchronous")
        preload = {"LD_PRELOAD": str(tracer.resolve())}
        sync = {"CUDNN_TRACE_SYNC": "1"}
        timed = {"CUDNN_TRACE_GPU_TIME": "1", "CUDNN_TRACE_FILE": f"{scratch}/timed"}
        trainers = [
            Trainer(stack),
            Trainer(stack),
            Trainer(stack, **preload, CUDNN_TRACE_FILE=str(batched)),
            Trainer(stack, **preload, **timed),
            Trainer(stack, **preload, **sync, CUDNN_TRACE_FILE=str(synchronous)),
        ]
        variants = "Untraced | Again | Recorded | GPU time | Synchronous"
        print(f"| Batch | Precision | {variants} |\n{'|---' * 7}|")
        for setting in range(len(SETTINGS)):
            print(row(setting, trainers), flush=True)
        with synchronous.open("rb") as lines:
            calls = sum(1 for _ in lines) // (
                len(SETTINGS) * (ROUNDS + 1) * (STEPS + 1)
            )
        print(f"\n{calls:,} calls a step, on average")


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    else:
        main(Path(sys.argv[1]))
