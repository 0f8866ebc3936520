"""The host's C compiler, set to read the original header."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cudnngen.errors import InputError
from cudnngen.parse import Header
from cudnngen.resources import shipped
from cudnngen.sources.installed import site_folders
from cudnngen.verify import tools

# These match the compiler's output, whose form is fixed. None parses the header.
PROBE_ERROR = re.compile(r"^probe:(\d+):(?:\d+:)? error: (.*)", re.MULTILINE)
PROTOTYPE = re.compile(r"/\* (.*):\d+:[NO][CF] \*/ .*?([\w$]+)(?: \((?!\*)|;)")
LINE_MARKER = re.compile(r'# \d+ "(.*)"')


class Definition(NamedTuple):
    file: str
    parameters: int | None  # How many it has; None unless it is function-like.


class Compiler:
    def __init__(
        self, header: Header, folder: Path, bound: Sequence[Path] = ()
    ) -> None:
        self.header = header
        self.bound = bound
        self.folder = folder
        self.command = shlex.split(os.environ.get("CC") or "cc")
        tools.require(self.command[0], "learn what the header means")
        # As in the parser, a header is C23 only if it is not C17.
        self.standard = "gnu17"
        if self.attempt("", "-fsyntax-only").returncode:
            self.standard = "gnu2x"

    def options(self) -> Iterator[str]:
        header = self.header
        yield from (f"-std={self.standard}", "-w", "-ftrack-macro-expansion=0")
        yield from (f"-D{define}" for define in header.all_defines)
        yield from (f"-I{folder.absolute()}" for folder in header.include_folders)
        for name in header.preamble:
            yield from ("-include", name)
        standins = shipped("headers") / "standins"
        # A glob may bind all of our stddef.h, where libc asks for a part of GCC's.
        for file in self.bound:
            if file.parent.resolve() == standins.resolve():
                yield from ("-include", file.name)
        # Searched last, so that a stand-in is read only if the real header is absent.
        given = {folder.resolve() for folder in header.include_folders}
        for folder in (*header.last_folders, *cuda_include_folders(), standins):
            if folder not in given:
                yield from ("-idirafter", str(folder))

    def run(self, *arguments: str | Path, source: str = "") -> tools.Finished:
        command = (*self.command, *arguments)
        return tools.run(*command, cwd=self.folder, env={"LC_ALL": "C"}, given=source)

    def attempt(self, source: str, *arguments: str) -> tools.Finished:
        """Compile C code that sees the header as if it had included it."""
        options = (*self.options(), "-xc", "-", "-xnone", *arguments)
        return self.run(*options, source=source)

    def compile(self, source: str, *arguments: str) -> str:
        return self.checked(self.attempt(source, *arguments))

    def checked(self, finished: tools.Finished) -> str:
        if finished.returncode:
            raise InputError(
                f"{self.command[0]} cannot compile {self.header.path}:\n"
                f"{tools.last_words(finished)}",
                "verify needs GCC, which CC may name, and a header that GCC accepts",
            )
        return finished.stdout

    def probe(self, probes: Mapping[str, str], *arguments: str) -> dict[str, str]:
        """Compiles the probes, leaving out those that fail. Returns their errors."""
        keys, errors = list(probes), dict[str, str]()
        while True:
            source = "".join(
                f'#line {number} "probe"\n{line}\n'
                for number, key in enumerate(keys, 1)
                if key not in errors
                for line in probes[key].splitlines()
            )
            finished = self.attempt(source, *arguments)
            found = PROBE_ERROR.findall(finished.stderr)
            if not found:
                self.checked(finished)
                return errors
            for number, message in found:
                errors.setdefault(keys[int(number) - 1], message)

    def functions(self) -> dict[str, str]:
        """The file of each function that is declared."""
        self.compile("", "-fsyntax-only", "-aux-info", "prototypes")
        listing = (self.folder / "prototypes").read_text("utf-8", "replace")
        found = filter(None, map(PROTOTYPE.match, listing.splitlines()))
        return {each[2]: each[1] for each in found}

    def macros(self) -> dict[str, Definition]:
        """The macros that are defined, and not empty, at the end of the header."""
        file, macros = "", dict[str, Definition]()
        for line in self.compile("", "-E", "-dD").splitlines():
            if marker := LINE_MARKER.match(line):
                file = marker[1]
            elif line.startswith(("#define ", "#undef ")):
                _, head, *body = line.split()
                name, parenthesis, _ = head.partition("(")
                count = 0 if head.endswith("()") else head.count(",") + 1
                macros.pop(name, None)
                if body:
                    macros[name] = Definition(file, count if parenthesis else None)
        return macros

    def expand(self, texts: list[str]) -> list[str]:
        """Each text after preprocessing, with all white space removed."""
        if not texts:
            return []
        source = "".join(f"cudnngen_expanded {text}\n" for text in texts)
        _, *expanded = self.compile(source, "-E", "-P").split("cudnngen_expanded")
        return ["".join(each.split()) for each in expanded]

    def support(self) -> str:
        """Code that needs libc, compiled apart since a header may reuse its names."""
        if not (self.folder / "report.o").exists():
            source = shipped("templates") / "verify" / "report.c"
            self.checked(self.run("-c", "-fPIC", source))
        return "report.o"


def cuda_include_folders() -> Iterator[Path]:
    roots = [os.getenv("CUDA_PATH"), os.getenv("CUDA_HOME"), "/usr/local/cuda"]
    folders = [Path(root, "include") for root in roots if root]
    for site in site_folders():
        folders += site.glob("nvidia/*/include")
    for folder in folders:
        # The runtime's headers include crt/, which comes in a separate wheel.
        if (folder / "cuda_runtime.h").exists() and (folder / "crt").is_dir():
            yield folder.resolve()
            return
