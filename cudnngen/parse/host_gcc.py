"""This machine's GCC, if it has one. Headers test its version and include its files."""

import os
import re
import shlex
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

RECENT_VERSION = "14.2.0"


class Gcc(NamedTuple):
    version: str
    folder: Path | None  # Holds immintrin.h, omp.h and the compiler's other headers.


@cache
def find() -> Gcc:
    version, folder = ask("-dumpfullversion"), Path(ask("-print-file-name=include"))
    return Gcc(
        version if re.fullmatch(r"\d+\.\d+\.\d+", version) else RECENT_VERSION,
        folder.resolve() if folder.is_absolute() else None,
    )


def ask(option: str) -> str:
    try:
        command = [*shlex.split(os.environ.get("CC") or "cc"), option]
        answer = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    except (OSError, ValueError):
        return ""
    return os.fsdecode(answer.stdout).strip()
