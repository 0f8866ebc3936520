"""Checks that the real library, if the bindings find one, exports each function."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cudnngen.targets import Bindings
from cudnngen.verify.driver_protocol import LOAD, Driver, Step
from cudnngen.verify.echo_library import version_number
from cudnngen.verify.languages.language import Language
from cudnngen.verify.mismatch_report import Report


def export_steps(language: Language) -> list[Step]:
    """A call of the version function, if there is one, and a step for each function."""
    api, version = language.api, language.bindings.library.version_function
    steps = [Step(("exported", e.symbol), "exports", e.name) for e in api.functions]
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
    versions = (answer for step, answer in answers if not step.group)
    for number in (read_number(each.value) for each in versions if not each.error):
        if number < version_number(bindings.api.version):
            older = f"{loaded.value} is older ({number}) than {title}"
            report.notes.append(f"exports not checked: {older}")
            return
    report.notes.append(f"exports are those of {loaded.value}")
    for step, answer in answers:
        if step.group:
            missing = [] if answer.value == "1" else ["the library does not export it"]
            report.add(step.group, step.subject, *missing)


def read_number(value: str) -> int:
    if value[0] == "d":
        return int(value[1:])
    return int.from_bytes(bytes.fromhex(value[1:]), sys.byteorder)
