"""Programs that know nothing of tracing, whose calls are timed on the GPU.

Run it as `python timed.py SCENARIO FOLDER`. Each prints what it saw, as JSON.
"""

import json
import sys
import threading
import time
from pathlib import Path

import torch
from torch.nn.functional import conv2d, cross_entropy
from torch.profiler import ProfilerActivity, profile

FOLDER = Path(sys.argv[2])
BUSY_CYCLES = 600_000_000  # About a third of a second.


def layer(channels):
    """A convolution that its number of channels identifies in a trace."""
    x = torch.randn(32, channels, 56, 56, device="cuda")
    w = torch.randn(channels, channels, 3, 3, device="cuda")
    return lambda: conv2d(x, w, padding=1)


def profiled(work):
    with profile(activities=[ProfilerActivity.CUDA]) as profiler:
        work()
        torch.cuda.synchronize()
    profiler.export_chrome_trace(str(FOLDER / "profile.json"))
    return {"epoch_minus_monotonic": time.time_ns() - time.monotonic_ns()}


def resnet():
    from torchvision.models import resnet50

    model = resnet50().cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-4, momentum=0.9)
    images = torch.randn(128, 3, 224, 224, device="cuda")
    labels = torch.randint(1000, (128,), device="cuda")

    def train():
        for _ in range(3):
            optimizer.zero_grad()
            cross_entropy(model(images), labels).backward()
            optimizer.step()

    train()
    return profiled(train)


def idle():
    """Each call finds the GPU with nothing to do."""
    layers = [layer(channels) for channels in (64, 128, 256, 512)]

    def run():
        for each in layers * 10:
            torch.cuda.synchronize()
            each()

    run()
    return profiled(run)


def warm_stream(work):
    """After this, the work allocates no more memory on that stream."""
    stream = torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        work()
    torch.cuda.synchronize()
    return stream


def streams():
    """It ends while the GPU is still busy."""
    layers = {channels: layer(channels) for channels in (64, 256)}
    made = {channels: warm_stream(each) for channels, each in layers.items()}
    for channels, stream in made.items():
        with torch.cuda.stream(stream):
            torch.cuda._sleep(BUSY_CYCLES)
            for _ in range(20):
                layers[channels]()
    return {
        "streams": {channels: hex(each.cuda_stream) for channels, each in made.items()},
        "finished": [each.query() for each in made.values()],
    }


def capture():
    """In global mode, while this stream's events pass and another thread calls."""
    captured, other = layer(64), layer(128)
    is_warm, has_begun = threading.Event(), threading.Event()

    def call_meanwhile():
        with torch.cuda.stream(warm_stream(other)):
            is_warm.set()
            has_begun.wait()
            for _ in range(20):
                other()
                time.sleep(0.03)

    thread = threading.Thread(target=call_meanwhile)
    thread.start()
    is_warm.wait()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.stream(warm_stream(captured)):
        torch.cuda._sleep(BUSY_CYCLES)
        expected = captured()
        graph.capture_begin(capture_error_mode="global")
        result = captured()
        has_begun.set()
        thread.join()
        graph.capture_end()
        graph.replay()
        return {"is_right": torch.equal(result, expected)}


print(json.dumps(globals()[sys.argv[1]]()))
