"""Checks against the real library: its exports, and with `--gpu` a computation."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from cudnngen.errors import InputError
from cudnngen.generation import Job, plan
from cudnngen.output import write
from cudnngen.profiles import Profile
from cudnngen.resources import shipped
from cudnngen.sources import Source
from cudnngen.targets import Bindings
from cudnngen.targets.library import Library
from cudnngen.verify import tools
from cudnngen.verify.driver_protocol import LOAD, Answer, Driver, Step
from cudnngen.verify.languages.language import Language
from cudnngen.verify.mismatch_report import Report

HIDDEN_VERSION = 0x8000
ASK_VERSION = """
import ctypes, runpy, sys
_, loader, file, function, call = sys.argv
print(*runpy.run_path(loader)["ask_version"](ctypes.CDLL(file), function, call))
"""


def export_steps(language: Language) -> list[Step]:
    """A step for each symbol, after a call of the function that returns the version."""
    api, library = language.api, language.bindings.library
    version = library.version_function if library.version_call == "returned" else None
    exported = api.functions + api.variables
    steps = [Step(("exported", e.symbol), "exports", e.name) for e in exported]
    if version and version in api.by_name:
        return [Step(("call", str(language.value_name(version)), "plain")), *steps]
    return steps


def real_library(bindings: Bindings) -> dict[str, str]:
    """The user's choice of library, made absolute since drivers run elsewhere."""
    variable = f"{bindings.library.prefix}_LIBRARY"
    chosen = os.environ.get(variable)
    return {variable: str(Path(chosen).absolute())} if chosen else {}


def check_exports(
    driver: Driver, steps: Sequence[Step], bindings: Bindings, report: Report
) -> None:
    library, env = bindings.library, real_library(bindings)
    title = f"{library.title} {library.version}".strip()
    (loaded,) = driver.ask([LOAD], env)
    if loaded.error:
        if env:  # The user named it, so it should have loaded.
            report.add("exports", library.title, loaded.error)
        else:
            report.notes.append(f"exports not checked: no {title} was found")
        return
    answers = list(zip(steps, driver.ask(steps, env), strict=True))
    returned = (answer for step, answer in answers if not step.group)
    numbers = [read_number(each.value) for each in returned if not each.error]
    numbers = numbers or written_version(library, loaded.value)
    found = library.unpacked(numbers[0]) if len(numbers) == 1 else tuple(numbers)
    if found < bindings.api.version[: len(found)]:
        older = f"{loaded.value} is older ({'.'.join(map(str, numbers))}) than {title}"
        report.notes.append(f"exports not checked: {older}")
        return
    report.notes.append(f"exports are those of {loaded.value}")
    judge_exports([each for each in answers if each[0].group], loaded.value, report)


def written_version(library: Library, file: str) -> list[int]:
    """A driver has no memory to write it to, so Python's loader asks, in a child."""
    if library.version_call == "returned" or not library.version_function:
        return []
    loader = shipped("templates") / "python" / "_loader_system.py"
    question = (file, library.version_function, library.version_call)
    answer = tools.run(sys.executable, "-c", ASK_VERSION, loader, *question, cwd=Path())
    return list(map(int, answer.stdout.split()))


def judge_exports(
    answers: Sequence[tuple[Step, Answer]], file: str, report: Report
) -> None:
    """A function that this build lacks is no fault: C could not call it either."""
    lacking = [step for step, answer in answers if answer.value != "1"]
    if lacking and len(lacking) == len(answers):
        report.add("exports", file, "it exports none of the header's functions")
        return
    defined = defined_symbols(Path(file)) if lacking else set()
    left_out = []
    for step, answer in answers:
        _, symbol = step.words
        if answer.value == "1":
            report.add(step.group, step.subject)
        elif answer.error or symbol in defined:
            unseen = "the library exports it, and the bindings do not find it"
            report.add(step.group, step.subject, answer.error or unseen)
        else:
            left_out.append(step.subject)
    report.list_names("declared, but left out of this build of the library", left_out)


def defined_symbols(file: Path) -> set[str]:
    """What the file offers a program that is linked today, not its older versions."""
    with file.open("rb") as stream:
        elf: Any = ELFFile(stream)
        versions = elf.get_section_by_name(".gnu.version")

        def is_current(index: int) -> bool:
            number = versions.get_symbol(index)["ndx"] if versions else None
            return not (isinstance(number, int) and number & HIDDEN_VERSION)

        symbols = enumerate(elf.get_section_by_name(".dynsym").iter_symbols())
        return {
            each.name
            for index, each in symbols
            if each["st_shndx"] != "SHN_UNDEF" and is_current(index)
        }


def read_number(value: str) -> int:
    if value[0] == "d":
        return int(value[1:])
    return int.from_bytes(bytes.fromhex(value[1:]), sys.byteorder)


def gpu_program(profile: Profile, target: str) -> str:
    profile.require("verify")
    file = getattr(profile.verify, target)
    if not (file and profile.verify.expected):
        raise InputError(
            f"--gpu: no profile gives a {target.title()} computation to run",
            f"a profile's [verify] table names one, as `{target}` and `expected`",
        )
    return profile.file(file).read_text("utf-8-sig")


def check_on_gpu(code: str, language: Language, report: Report) -> None:
    section = language.bindings.profile.verify
    title = section.title or getattr(section, language.target)
    # The program allocates device memory through bindings to the CUDA driver.
    folder, helper = shipped("templates") / "verify", language.scratch / "device"
    source = Source(header=folder / "device.h", profile=folder / "device.toml")
    job = Job(target=language.target, output=helper, source=source)
    write([each.output for each in plan([job])])
    try:
        program = language.program(code, helper)
    except tools.Broken as error:
        report.add("gpu", title, f"it does not build:\n{error}")
        return
    finished = program.run(real_library(language.bindings))
    if finished.returncode:
        report.add("gpu", title, tools.last_words(finished))
    elif (printed := finished.stdout.strip()) != section.expected:
        report.add("gpu", title, f"it gives {printed}, not {section.expected}")
    else:
        report.add("gpu", title)
