"""Runs clang on C++. What libclang cannot tell us, we ask by compiling expressions."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from clang.cindex import Cursor, Index, TranslationUnit, TranslationUnitLoadError

from cudnngen.errors import InputError
from cudnngen.parse import compiler, evaluation, libclang
from cudnngen.parse.cpp.host_compiler import system_folders
from cudnngen.parse.cpp.kernels_file import Entry, Kernels
from cudnngen.parse.cpp.shim_parts import MissingInclude
from cudnngen.parse.header import Header
from cudnngen.resources import shipped

Result = TypeVar("Result")
MAIN_FILE = "cudnngen-probes.cpp"
PROBE = "cudnngen_probe_"
OBJECT = "cudnngen_object"  # `OBJECT<T>` is some T, for a probe to use.


@dataclass(frozen=True)
class Line:
    text: str
    entry: Entry | None = None  # The entry to blame for an error on this line.


def include_lines(header: Header, kernels: Kernels) -> list[Line]:
    for path in header.files:
        compiler.check_readable(path)
    lines = ['#include "support/host_intrinsics.h"'] if kernels else []
    lines += [f'#include "{name}"' for name in header.preamble]
    if kernels:
        names = (*header.profile.shim.headers, *kernels.functor_headers)
        lines += [f"#include <{name}>" for name in names]
    return list(map(Line, lines))


def compile_lines(header: Header, lines: Sequence[Line], mode: int) -> TranslationUnit:
    arguments = ["-xc++", "-std=c++17", "-nostdinc", "-fno-access-control"]
    arguments += ["-w", "-ferror-limit=0", "-ftemplate-backtrace-limit=0"]
    for folder in (*header.include_folders, shipped("templates") / "shim"):
        arguments += ["-I", str(folder)]
    for folder in system_folders():
        arguments += ["-isystem", str(folder)]
    arguments += [f"-D{define}" for define in header.all_defines]
    text = "".join(f"{line.text}\n" for line in lines)
    try:
        return Index.create().parse(
            MAIN_FILE, list(map(os.fsencode, arguments)), [(MAIN_FILE, text)], mode
        )
    except TranslationUnitLoadError as error:
        message = f"{header.path}: clang gave up on this header or on its options"
        raise InputError(message) from error


def files_read(unit: TranslationUnit) -> frozenset[Path]:
    names = {libclang.file_name(each.include.obj) for each in unit.get_includes()}
    return frozenset(Path(name).resolve() for name in names)


def errors(unit: TranslationUnit) -> Iterator[tuple[compiler.Complaint, int | None]]:
    """Each error, and the index of the line that it is on or was instantiated from."""
    for found, diagnostic in zip(
        compiler.complaints(unit), unit.diagnostics, strict=True
    ):
        if found.is_error:
            # Its notes list the #includes that lead to it, then the instantiations.
            notes = reversed(list(diagnostic.children))
            places = [libclang.position(each.location) for each in (diagnostic, *notes)]
            lines = [
                line - 1
                for file, line, _ in places
                if file and libclang.file_name(file) == MAIN_FILE
            ]
            yield found, lines[0] if lines else None


def failure(found: compiler.Complaint, line: Line | None, header: Header) -> InputError:
    in_header = found.file not in ("", MAIN_FILE)
    place = f"{compiler.shown(found.file)}:{found.line}" if in_header else header.path
    if line and line.entry:
        return line.entry.error(found.message, f"see {place}" if in_header else None)
    hint = compiler.hint(found.message, [])
    kind = MissingInclude if "file not found" in found.message else InputError
    return kind(f"{place}: {found.message}", hint)


class Questions:
    """Expressions for clang to compile. A new one is answered in the next parse."""

    def __init__(self) -> None:
        self.asked: dict[str, Entry | None] = {}
        self.answers: Mapping[str, Cursor | None] = {}

    def expression(self, text: str, entry: Entry | None = None) -> Cursor | None:
        """None until then, or if it fails to compile (an error, for an entry)."""
        self.asked[text] = self.asked.get(text) or entry
        return self.answers.get(text)

    def number(self, text: str, *, until_known: int) -> int | None:
        answer = self.expression(text)
        if text not in self.answers:
            return until_known
        value = libclang.evaluate(answer) if answer is not None else None
        return value if isinstance(value, int) else None


def settle(
    header: Header,
    prelude: Sequence[Line],
    read: Callable[[TranslationUnit, list[Cursor], Questions], Result],
) -> Result:
    """Parse and call `read`, and repeat until `read` asks no new question."""
    questions = Questions()
    fixed = [*prelude, Line(f"template <class T> extern T {OBJECT};")]
    while True:
        asked = list(questions.asked)
        lines = fixed + [
            Line(f"auto {PROBE}{number} = {text};", questions.asked[text])
            for number, text in enumerate(asked)
        ]
        mode = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        unit = compile_lines(header, lines, mode)
        failed = set()
        for found, index in errors(unit):
            if index is not None and index >= len(fixed) and not lines[index].entry:
                failed.add(index - len(fixed))
            else:
                raise failure(found, None if index is None else lines[index], header)
        top = libclang.children(unit.cursor)
        probes = {each.spelling: each for each in top[len(top) - 2 * len(asked) :]}
        questions.answers = {
            text: None if n in failed else evaluation.initializer(probes[f"{PROBE}{n}"])
            for n, text in enumerate(asked)
        }
        result = read(unit, top, questions)
        if len(questions.asked) == len(asked):
            return result
