"""Holding built bindings against the host's C compiler and the original header.

`oracle` asks the compiler, `plan` turns its answers into steps, and a driver in the
bindings' own language takes those steps against a `library` made for the purpose.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from cudnngen.errors import InputError
from cudnngen.verify import cpp_layouts, tools
from cudnngen.verify.c_compiler import Compiler
from cudnngen.verify.driver_protocol import LOAD, Driver, Step, ask
from cudnngen.verify.dropped_names import DROPPED, Coverage
from cudnngen.verify.echo_library import build_library, stubs_for
from cudnngen.verify.expectations import Plan
from cudnngen.verify.export_check import check_exports, export_steps
from cudnngen.verify.gpu import Computation
from cudnngen.verify.languages.language import language_for
from cudnngen.verify.mismatch_report import Report
from cudnngen.verify.oracle import Oracle
from cudnngen.verify.subjects import Subject


def verify(subject: Subject, *, gpu: bool = False) -> Report:
    bindings, kind = subject.bindings, language_for(subject.target)
    for tool in kind.needs:
        tools.require(tool, f"build {subject.target.title()} bindings")
    computation = Computation.of(bindings.profile, subject.target) if gpu else None
    header = subject.original or subject.header
    report = Report(f"{subject.folder} ({subject.target}) against {header.path}")
    if subject.original:
        cpp_layouts.check_lowering(subject.folder, subject.original, report)
        cpp_layouts.build_for_host_alone(subject.original)
    with TemporaryDirectory(prefix="cudnngen-verify-") as temporary:
        scratch = Path(temporary).resolve()
        oracle = Oracle(bindings.api, Compiler(subject.header, scratch))
        stubs = stubs_for(oracle, bindings.library)
        language = kind(bindings, subject.folder, subject.uses, scratch)
        plan = Plan(oracle, stubs, language)
        for group, name in Coverage(oracle).dropped():
            report.add(group, name, DROPPED)
        for mismatch in plan.mismatches:
            report.add(*mismatch)
        if skipped := len(oracle.skipped):
            report.notes.append(f"{skipped} reported as skipped when generating")
        folder = build_library(oracle, stubs, bindings.library)
        exports = export_steps(bindings, language)
        try:
            driver = language.driver([LOAD, *plan.steps, *exports])
            env = redirected(bindings.library.prefix, folder)
            check_loading(driver, env, folder)
        except tools.Broken as error:
            report.add("build", str(subject.folder), f"it does not work:\n{error}")
            return report
        take_steps(driver, plan.steps, env, report)
        check_exports(driver, exports, bindings, report)
        if computation:
            computation.check(language, report)
    return report


def redirected(prefix: str, folder: Path) -> dict[str, str]:
    # Loaders look in the process first, by a name that the search path resolves.
    path = filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")])
    return {f"{prefix}_LIBRARY": str(folder), "LD_LIBRARY_PATH": os.pathsep.join(path)}


def check_loading(driver: Driver, env: Mapping[str, str], folder: Path) -> None:
    """The real library must never be handed the made-up addresses that follow."""
    (loaded,) = ask(driver, [LOAD], env)
    if loaded.error:
        raise tools.Broken(loaded.error)
    if Path(loaded.value).parent != folder:
        raise InputError(
            f"{loaded.value} is in every process, so it cannot be replaced"
        )


def take_steps(
    driver: Driver, steps: Sequence[Step], env: Mapping[str, str], report: Report
) -> None:
    for step, answer in zip(steps, ask(driver, steps, env), strict=True):
        problems = [answer.error] if answer.error else step.check(answer)
        report.add(step.group, step.subject, *problems)
