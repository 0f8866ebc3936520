"""Builds the bundle that this package describes."""

import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.libraries.cuda_releases import CUDA_13
from tests.support import PINNED, cudnngen, require, run

HERE = Path(__file__).parent
SUITES = sorted(path.parent.name for path in HERE.glob("*/build.py"))
CUDNN = ("--cudnn", PINNED, "--no-docs")
DRIVER = ("--release", f"cuda:{CUDA_13['cuda']}", "--no-docs")


def recipe(suite):
    return import_module(f"tests.gpu.{suite}.build")


def build(bundle, suites):
    bundle.mkdir(parents=True, exist_ok=True)
    for name in ("run.py", "harness.py"):
        shutil.copy(HERE / name, bundle)
    cudnngen("python", *CUDNN, "-o", bundle / "cudnn")
    cudnngen("python", *DRIVER, "-o", bundle / "driver")
    for suite in suites:
        (bundle / suite).mkdir(exist_ok=True)
        for module in (HERE / suite).glob("*.py"):
            if module.name != "build.py":
                shutil.copy(module, bundle / suite)
        needs = getattr(recipe(suite), "NEEDS", ())
        (bundle / suite / "needs.txt").write_text(" ".join(needs))
        recipe(suite).build(bundle / suite)
    if any(getattr(recipe(suite), "JAVA", False) for suite in suites):
        add_java_runtime(bundle)


def add_java_runtime(bundle):
    require("jlink")
    if (bundle / "jre.tar.gz").exists():
        return
    with tempfile.TemporaryDirectory() as scratch:
        options = (
            "--strip-java-debug-attributes",
            "--no-header-files",
            "--no-man-pages",
        )
        modules = ("--add-modules", "java.base,jdk.unsupported")
        run("jlink", *options, *modules, "--output", Path(scratch, "jre"))
        # Debian's runtime links to files of the machine that it came from.
        run("tar", "-czhf", bundle / "jre.tar.gz", "-C", scratch, "jre")


if __name__ == "__main__":
    folder, *chosen = sys.argv[1:] or sys.exit(sys.modules[__package__].__doc__)
    build(Path(folder).resolve(), chosen or SUITES)
    print(f"on a GPU host, run: python3 {Path(folder, 'run.py')} --require-gpu")
