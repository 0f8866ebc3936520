"""Running the compilers and the programs that they make."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cudnngen.errors import InputError

LOG_LINES = 25

Finished = subprocess.CompletedProcess[str]


class Broken(Exception):
    """The bindings do not build or start. This is reported as a mismatch."""


def require(tool: str, purpose: str) -> None:
    if not shutil.which(tool):
        raise InputError(f"{tool} is not installed", f"verify needs it to {purpose}")


def run(
    *command: str | Path,
    cwd: Path,
    env: Mapping[str, str] | None = None,
    given: str = "",
) -> Finished:
    return subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        input=given,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


class Program(NamedTuple):
    """A program that has been built with the bindings."""

    command: Sequence[str | Path]
    cwd: Path
    env: Mapping[str, str] = {}

    def run(self, env: Mapping[str, str], given: str = "") -> Finished:
        return run(*self.command, cwd=self.cwd, env={**env, **self.env}, given=given)


def expect_success(finished: Finished) -> None:
    if finished.returncode:
        raise Broken(last_words(finished))


def last_words(finished: Finished) -> str:
    """The last lines that a failed program printed."""
    lines = (finished.stderr.strip() or finished.stdout.strip()).splitlines()
    if finished.returncode < 0:
        lines.append(f"it died of signal {-finished.returncode}")
    return "\n".join(lines[-LOG_LINES:])
