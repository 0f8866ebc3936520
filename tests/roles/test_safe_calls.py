"""What the profiles trust of the safe functions that answer without a GPU."""

import os
import sys
from pathlib import Path

from tests.roles.cuda_libraries import INCLUDE, INSTALLED
from tests.support import cudnngen, run


def test_the_real_libraries_write_only_where_they_may(tmp_path):
    names = ("nvrtc", "cublaslt")
    for name in names:
        source = ("--header", INCLUDE / INSTALLED[name], "--profile", name)
        cudnngen("python", *source, "--no-docs", "-o", tmp_path / name)
    path = os.pathsep.join(str(tmp_path / each) for each in names)
    env = {"PYTHONPATH": path, "PYTHONMALLOC": "malloc_debug"}
    program = Path(__file__).with_name("safe_calls.py")
    attributes, calls = map(int, run(sys.executable, program, env=env).stdout.split())
    assert attributes >= 50
    assert calls >= 50
