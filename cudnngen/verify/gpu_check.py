"""`verify --gpu`: a real computation, by a program that the profile names."""

from cudnngen.errors import InputError
from cudnngen.generation import Job, plan
from cudnngen.output import write
from cudnngen.profiles import Profile
from cudnngen.resources import shipped
from cudnngen.sources import Source
from cudnngen.verify import tools
from cudnngen.verify.export_check import real_library
from cudnngen.verify.languages.language import Language
from cudnngen.verify.mismatch_report import Report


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
