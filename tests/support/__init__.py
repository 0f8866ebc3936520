"""What the tests share: running cudnngen and other tools, and finding real inputs."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

from cudnngen.sources.libraries import Library

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
PINNED = "9.19.0.56"

# Functions, enums, enumerators and complete structs, as gcc counts them.
RELEASES = {
    "7.6.5.32": (231, 47, 242, 5),
    "8.5.0.96": (263, 64, 618, 6),
    "8.9.7.29": (264, 65, 665, 6),
    "9.0.0.312": (218, 66, 701, 5),
    "9.10.2.21": (220, 66, 767, 5),
    "9.14.0.64": (220, 66, 783, 5),
    PINNED: (220, 67, 821, 5),
    "9.29.0.40": (243, 73, 967, 7),
}
EVERYDAY_RELEASES = ("8.9.7.29", PINNED, "9.29.0.40")


def run(*command, cwd=None, env=None, status=0):
    """Run a program and check its exit status. In `env`, None unsets a variable."""
    environment = {**os.environ, **(env or {})}
    result = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env={
            key: str(value) for key, value in environment.items() if value is not None
        },
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    output = f"{result.stdout[-6000:]}\n{result.stderr[-6000:]}"
    assert status is None or result.returncode == status, output
    return result


def cudnngen(*arguments, **options):
    """Run the command line as a user does. No input may end in a traceback."""
    result = run(sys.executable, "-m", "cudnngen", *arguments, **options)
    assert "Traceback" not in result.stderr, result.stderr
    return result


def require(*tools):
    """Skip the test without a tool, except in CI, which must run everything."""
    for tool in tools:
        if not shutil.which(tool):
            stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop(f"{tool} is not installed")


def cudnn_header(version=PINNED):
    return Library.named("cudnn").find(version)[1] / "cudnn.h"


def cudnn_library_folder():
    """Where the installed wheel keeps the real library."""
    folder = f"nvidia/cudnn/{'bin' if os.name == 'nt' else 'lib'}"
    return Path(distribution("nvidia-cudnn-cu13").locate_file(folder))


def build_library(folder, name, *sources, flags=()):
    """Compile C files into folder/lib<name>.so."""
    require("cc")
    library = Path(folder) / f"lib{name}.so"
    run("cc", "-shared", "-fPIC", "-Wall", "-Werror", "-o", library, *sources, *flags)
    return library
