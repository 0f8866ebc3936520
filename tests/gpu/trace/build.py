from tests.gpu.bundle import CUDNN
from tests.support import ROOT, build_library, cudnngen, require, run

SLOW = True  # tests/trace builds the same tracer.


def build(folder):
    require("make")
    tracer = folder / "tracer"
    cudnngen("trace", *CUDNN, "-o", tracer)
    run("make", "-C", tracer)
    hooks = ROOT / "tests" / "trace" / "hooks.c"
    build_library(folder, "hooks", hooks, flags=["-I", tracer])
