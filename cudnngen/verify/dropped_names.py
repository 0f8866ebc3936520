"""Finds names that the header declares, but that are neither bound nor skipped."""

from collections.abc import Iterable
from pathlib import Path

from cudnngen import ir
from cudnngen.profiles import matches
from cudnngen.verify.debug_info import KEYWORDS, TYPEDEF
from cudnngen.verify.mismatch_report import Report
from cudnngen.verify.oracle import Oracle

DROPPED = "the header has it, but it is neither bound nor reported as skipped"


class Coverage:
    def __init__(self, oracle: Oracle, report: Report) -> None:
        self.oracle, self.report = oracle, report
        self.header = oracle.compiler.header
        self.functions = oracle.compiler.functions()
        self.macros = oracle.compiler.macros()
        self.types = list(oracle.info.declared())
        files = {*self.functions.values(), *(file for file, _, _ in self.types)}
        self.bound = self.bound_among(files | {m.file for m in self.macros.values()})

    def bound_among(self, files: Iterable[str]) -> set[str]:
        header = self.header
        # The files of a C++ API were lowered into the one header.
        listed = {header.path.resolve(), *self.oracle.api.paths}
        globs = header.bind or header.profile.bind

        def is_bound(path: Path) -> bool:
            return path.resolve() in listed or any(map(path.match, globs))

        return {file for file in files if is_bound(Path(file))}

    def is_left_out(self, name: str) -> bool:
        unwanted = (*self.header.skip, *self.header.profile.skip)
        return name in self.oracle.skipped or matches(name, unwanted)

    def is_dropped(self, name: str) -> bool:
        return name not in self.oracle.api.names and not self.is_left_out(name)

    def check(self) -> None:
        for name, file in self.functions.items():
            if file in self.bound and self.is_dropped(name):
                self.report.add("functions", name, DROPPED)
        self.check_macros()
        self.check_types()

    def check_macros(self) -> None:
        """Only a macro with a value counts. An attribute has nothing to bind."""
        probes, groups = {}, {}
        for name, macro in self.macros.items():
            if macro.file in self.bound and self.is_dropped(name):
                groups[name], use = "constants", name
                if macro.parameters is not None:
                    ones = ", ".join("1" * macro.parameters)
                    groups[name], use = "macros", f"{name}({ones})"
                constant = f"static const __auto_type cudnngen = ({use});"
                probes[name] = f"void cudnngen_{name}(void) {{ {constant} }}"
        failed = self.oracle.compiler.probe(probes, "-fsyntax-only") if probes else {}
        for name in probes:
            if name not in failed:
                self.report.add(groups[name], name, DROPPED)

    def check_types(self) -> None:
        oracle = self.oracle
        own = [
            (name, entry.tag, oracle.info.shape(entry))
            for file, name, entry in self.types
            if file in self.bound
        ]
        excused = {shape for name, _, shape in own if name and self.is_left_out(name)}
        bound = set(oracle.shapes.values())
        for name, tag, shape in own:
            if tag == TYPEDEF:
                if self.is_dropped(name) and name not in ir.PRIMITIVE_NAMES:
                    self.report.add("types", name, DROPPED)
            elif shape not in excused:
                for each in filter(self.is_dropped, shape.enumerators):
                    self.report.add("enumerators", each, DROPPED)
                renamed = f"{KEYWORDS[tag]}_{name}"
                if name and shape not in bound and self.is_dropped(renamed):
                    self.report.add("types", shape.spelling, DROPPED)
