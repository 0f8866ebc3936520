"""Checks built bindings against the host's C compiler and the original header.

`oracle` asks the compiler, and `expectations` turns its answers into steps. A driver in
the bindings' own language then takes those steps, calling the `echo_library`.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from cudnngen.errors import InputError
from cudnngen.targets import Bindings
from cudnngen.targets.library import variable_prefix
from cudnngen.verify import cpp_layouts, tools
from cudnngen.verify.c_compiler import Compiler
from cudnngen.verify.compiler_questions import excuse_questions
from cudnngen.verify.driver_protocol import LOAD, Driver
from cudnngen.verify.dropped_names import Coverage
from cudnngen.verify.echo_library import build_library, stubs_for
from cudnngen.verify.expectations import Expectations
from cudnngen.verify.languages.language import language_for
from cudnngen.verify.mismatch_report import Report
from cudnngen.verify.oracle import Oracle
from cudnngen.verify.real_library import (
    check_exports,
    check_on_gpu,
    export_steps,
    gpu_program,
)
from cudnngen.verify.subjects import Subject


def verify(subject: Subject, *, gpu: bool = False) -> Report:
    bindings, kind = subject.bindings, language_for(subject.target)
    for tool in kind.needs:
        tools.require(tool, f"build {subject.target.title()} bindings")
    computation = gpu_program(bindings.profile, subject.target) if gpu else None
    header = subject.original or subject.header
    report = Report(f"{subject.folder} ({subject.target}) against {header.path}")
    if subject.original:
        cpp_layouts.check_lowering(subject.folder, subject.original, report)
        cpp_layouts.build_for_host_alone(subject.original)
    with TemporaryDirectory(prefix="cudnngen-verify-") as temporary:
        scratch = Path(temporary).resolve()
        compiler = Compiler(subject.header, scratch, bindings.api.paths)
        oracle = Oracle(bindings.api, compiler)
        stubs = stubs_for(oracle, bindings.library)
        language = kind(subject, scratch)
        Coverage(oracle, report).check()
        steps = Expectations(oracle, stubs, language, report).steps
        if skipped := len(oracle.skipped):
            report.notes.append(f"{skipped} reported as skipped when generating")
        folder = build_library(oracle, stubs, bindings.library)
        exports = export_steps(language)
        try:
            driver = language.driver([LOAD, *steps, *exports])
            env = redirected(bindings, folder)
            check_loading(driver, env, folder)
        except tools.Broken as error:
            report.add("build", str(subject.folder), f"it does not work:\n{error}")
            return report
        for step, answer in zip(steps, driver.ask(steps, env), strict=True):
            problems = [answer.error] if answer.error else step.check(answer)
            report.add(step.group, step.subject, *problems)
        excuse_questions(bindings.api, compiler, report)
        check_exports(driver, exports, bindings, report)
        if computation:
            check_on_gpu(computation, language, report)
    return report


def redirected(bindings: Bindings, folder: Path) -> dict[str, str]:
    """The environment in which the bindings load the library in `folder`."""
    # A loader first asks for the library by its bare name, so the search path matters.
    path = filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")])
    # A used library may link to the real one, so it is sought where it is not.
    names = (bindings.api.name, *bindings.used_names)
    places = {f"{variable_prefix(each)}_LIBRARY": str(folder) for each in names}
    return places | {"LD_LIBRARY_PATH": os.pathsep.join(path)}


def check_loading(driver: Driver, env: Mapping[str, str], folder: Path) -> None:
    """The steps pass made-up addresses, which must never reach the real library."""
    (loaded,) = driver.ask([LOAD], env)
    if loaded.error:
        raise tools.Broken(loaded.error)
    if Path(loaded.value).parent != folder:
        message = f"{loaded.value} is in every process, so it cannot be replaced"
        raise InputError(message)
