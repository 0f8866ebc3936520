"""A real computation through the bindings. The profile gives the programs."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Computation:
    target: str
    title: str
    source: str
    expected: str  # What the program prints.

    @staticmethod
    def of(profile: Profile, target: str) -> "Computation":
        section = profile.verify
        file, expected = getattr(section, target), section.expected
        if not (file and expected):
            raise InputError(
                f"--gpu: no profile gives a {target.title()} computation to run",
                f"a profile's [verify] table names one, as `{target}` and `expected`",
            )
        source = profile.file(file).read_text("utf-8-sig")
        return Computation(target, section.title or file, source, expected)

    def check(self, language: Language, report: Report) -> None:
        # Device memory comes through bindings to the CUDA driver, made on the spot.
        folder, helper = shipped("templates") / "verify", language.scratch / "device"
        source = Source(header=folder / "device.h", profile=folder / "device.toml")
        job = Job(target=self.target, output=helper, source=source)
        write([each.output for each in plan([job])])
        try:
            program = language.program(self.source, helper)
        except tools.Broken as error:
            report.add("gpu", self.title, f"it does not build:\n{error}")
            return
        finished = program(real_library(language.bindings))
        printed = finished.stdout.strip()
        if finished.returncode:
            report.add("gpu", self.title, tools.last_words(finished))
        elif printed != self.expected:
            report.add("gpu", self.title, f"it gives {printed}, not {self.expected}")
        else:
            report.add("gpu", self.title)
