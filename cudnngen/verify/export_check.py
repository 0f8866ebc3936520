"""Whether the real library, where the bindings find one, has each function."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cudnngen.targets import Bindings
from cudnngen.verify.driver_protocol import LOAD, Driver, Step, ask
from cudnngen.verify.echo_library import version_number
from cudnngen.verify.languages.language import Language
from cudnngen.verify.mismatch_report import Report


def export_steps(bindings: Bindings, language: Language) -> list[Step]:
    """A call of the version function, if there is one, and a step for each function."""
    api, version = bindings.api, bindings.library.version_function
    steps = [Step(("exported", e.symbol), "exports", e.name) for e in api.functions]
    if version and version in api.by_name:
        return [Step(("call", str(language.value_name(version)), "plain")), *steps]
    return steps


def real_library(bindings: Bindings) -> dict[str, str]:
    """The environment in which a driver, run elsewhere, finds what the user means."""
    variable = f"{bindings.library.prefix}_LIBRARY"
    chosen = os.environ.get(variable)
    return {variable: str(Path(chosen).absolute())} if chosen else {}


def check_exports(
    driver: Driver, steps: Sequence[Step], bindings: Bindings, report: Report
) -> None:
    library, env = bindings.library, real_library(bindings)
    (loaded,) = ask(driver, [LOAD], env)
    if loaded.error:
        if env:  # The user named it, so it is meant to be there.
            report.add("exports", library.title, loaded.error)
        else:
            report.notes.append(f"exports not checked: no {title(bindings)} was found")
        return
    answers = list(zip(steps, ask(driver, steps, env), strict=True))
    for step, answer in answers:
        if step.group or answer.error:
            continue
        number = read_number(answer.value)
        if number < version_number(bindings.api.version):
            report.notes.append(
                f"exports not checked: {loaded.value} is older ({number}) "
                f"than {title(bindings)}"
            )
            return
    report.notes.append(f"exports are those of {loaded.value}")
    for step, answer in answers:
        if step.group:
            missing = [] if answer.value == "1" else ["the library does not export it"]
            report.add(step.group, step.subject, *missing)


def title(bindings: Bindings) -> str:
    return f"{bindings.library.title} {bindings.library.version}".strip()


def read_number(value: str) -> int:
    if value[0] == "d":
        return int(value[1:])
    return int.from_bytes(bytes.fromhex(value[1:]), sys.byteorder)
