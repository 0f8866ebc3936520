"""Checks that the C types of bindings from C++ are laid out as their originals are."""

import os
import re
from pathlib import Path

from cudnngen.parse import Header
from cudnngen.parse.cpp.host_compiler import compiler
from cudnngen.targets.shim import LAYOUT_CHECK
from cudnngen.verify import tools
from cudnngen.verify.mismatch_report import Report

GROUP = "c++"
SECTION = "namespace check_"
ERROR = re.compile(
    rf"{re.escape(LAYOUT_CHECK)}:(\d+):\d+: (?:error|note: in expansion)"
)


def check_lowering(folder: Path, original: Header, report: Report) -> None:
    """Compiles the shim's static assertions, against the headers given to `verify`."""
    path = folder / "shim" / LAYOUT_CHECK
    if not path.is_file():
        report.add(GROUP, str(path), "it is missing")
        return
    command = [*compiler(), "-std=c++17", "-fsyntax-only", "-fno-access-control", "-w"]
    command += [f"-I{each.absolute()}" for each in original.include_folders]
    command += [f"-D{each}" for each in original.all_defines]
    compiled = tools.run(*command, path.name, cwd=path.parent, env={"LC_ALL": "C"})
    failed = {int(line) for line in ERROR.findall(compiled.stderr)}
    name, found = None, False
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if line.startswith(SECTION):
            name = line.removeprefix(SECTION).removesuffix(" {")
        if name:
            problems = [f"in C++, {line} does not hold"] if number in failed else []
            report.add(GROUP, name, *problems)
            found = found or bool(problems)
    if compiled.returncode and not found:
        report.add(
            GROUP, str(path), f"it does not compile:\n{tools.last_words(compiled)}"
        )


def build_for_host_alone(original: Header) -> None:
    """No check runs GPU code, which would take nvcc minutes to compile."""
    os.environ.setdefault("CUTLASS_NVCC", "none")
    for folder in original.include_folders:
        if (folder / "cutlass" / "cutlass.h").is_file():
            os.environ.setdefault("CUTLASS_PATH", str(folder.absolute().parent))
