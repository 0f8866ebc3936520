"""What the compiler sees in the header, and the bindings neither have nor report."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from cudnngen import ir
from cudnngen.profiles import matches
from cudnngen.verify.debug_info import KEYWORDS, TYPEDEF
from cudnngen.verify.oracle import Oracle

DROPPED = "the header has it, but it is neither bound nor reported as skipped"


class Coverage:
    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self.header = oracle.compiler.header
        self.functions = oracle.compiler.functions()
        self.macros = oracle.compiler.macros()
        self.types = list(oracle.info.declared())
        files = {*self.functions.values(), *(file for file, _, _ in self.types)}
        self.bound = self.bound_among(files | {m.file for m in self.macros.values()})

    def bound_among(self, files: Iterable[str]) -> set[str]:
        header = self.header
        home = header.path.resolve().parent
        api = self.oracle.api  # From C++, its files were lowered into the one header.
        names = {header.path.name, *(api.files if api.language == "c" else ())}
        globs = header.bind or header.profile.bind
        beside = {Path(f).name for f in files if Path(f).resolve().parent == home}

        def is_bound(path: Path) -> bool:
            # The IR has bare names, and the system too may have a types.h.
            is_namesake = path.name in beside and path.resolve().parent != home
            listed = path.name in names and not is_namesake
            return listed or any(map(path.match, globs))

        return {file for file in files if is_bound(Path(file))}

    def is_left_out(self, name: str) -> bool:
        unwanted = (*self.header.skip, *self.header.profile.skip)
        return name in self.oracle.skipped or matches(name, unwanted)

    def is_dropped(self, name: str) -> bool:
        return name not in self.oracle.api.names and not self.is_left_out(name)

    def dropped(self) -> Iterator[tuple[str, str]]:
        """The group and the name of each."""
        for name, file in self.functions.items():
            if file in self.bound and self.is_dropped(name):
                yield "functions", name
        yield from self.dropped_macros()
        yield from self.dropped_types()

    def dropped_macros(self) -> Iterator[tuple[str, str]]:
        """Those with a value. An attribute, say, has nothing to bind."""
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
        yield from ((groups[name], name) for name in probes if name not in failed)

    def dropped_types(self) -> Iterator[tuple[str, str]]:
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
                    yield "types", name
            elif shape not in excused:
                for each in filter(self.is_dropped, shape.enumerators):
                    yield "enumerators", each
                renamed = f"{KEYWORDS[tag]}_{name}"
                if name and shape not in bound and self.is_dropped(renamed):
                    yield "types", shape.spelling
