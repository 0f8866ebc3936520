"""The host's C++ compiler, whose standard library libclang has to borrow."""

import os
import shlex
import subprocess
from functools import cache
from pathlib import Path

from cudnngen.errors import InputError

LIST_START, LIST_END = "<...> search starts here:", "End of search list."


def compiler() -> list[str]:
    return shlex.split(os.environ.get("CXX") or "c++")


@cache
def system_folders() -> tuple[Path, ...]:
    command = [*compiler(), "-E", "-xc++", "-v", os.devnull]
    environment = {**os.environ, "LC_ALL": "C"}
    try:
        result = subprocess.run(
            command, capture_output=True, env=environment, check=True
        )
    except (OSError, subprocess.CalledProcessError) as error:
        raise InputError(
            f"reading C++ takes a compiler's headers, and {command[0]} does not run",
            "install g++, or name another compiler in CXX",
        ) from error
    listing = os.fsdecode(result.stderr).partition(LIST_START)[2].partition(LIST_END)[0]
    return tuple(Path(line.strip()) for line in listing.splitlines() if line.strip())
