"""GEMM types: whether clang accepts them, and what they say about themselves.

Their headers hold CUDA code that libclang cannot compile. So they get a parse of their
own, which skips the bodies of functions. Only nvcc sees those.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from clang.cindex import Cursor, CursorKind, TranslationUnit

from cudnngen.parse import libclang
from cudnngen.parse.cpp import cpp_ast, cpp_probes
from cudnngen.parse.cpp.cpp_probes import Line
from cudnngen.parse.cpp.kernels_file import Entry, Kernels
from cudnngen.parse.cpp.shim_parts import GemmType
from cudnngen.parse.header import Header

INDEXED = ("GatherA", "GatherB", "ScatterD")  # The interface has no index arrays.


def read_gemms(header: Header, kernels: Kernels) -> tuple[GemmType, ...]:
    entries = kernels.gemms
    families = header.profile.shim.gemm_headers
    headers = dict.fromkeys(name for family in families.values() for name in family)
    lines = [Line('#include "reading_cuda.h"')]
    lines += [Line(f"#include <{name}>") for name in headers]
    lines += cpp_probes.include_lines(header, kernels)
    lines += [Line(f"#include <{name}>") for name in kernels.gemm_headers]
    lines.append(Line('#include "support/gemm_traits.h"'))
    for entry in entries:
        lines.append(Line(f"using {entry.alias} = {entry.type};", entry))
        lines.append(Line(f"static_assert(sizeof({entry.alias}) > 0);", entry))
        lines += [Line(text, entry) for text in probes(entry)]
    mode = TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    unit = cpp_probes.compile_lines(header, lines, mode)
    for found, index in cpp_probes.errors(unit):
        raise cpp_probes.failure(found, None if index is None else lines[index], header)
    top = libclang.children(unit.cursor)[-len(lines) * 2 :]
    answers = {each.spelling: each for each in top}
    read = cpp_probes.files_read(unit)
    return tuple(GemmFacts(each, answers, families).gemm_type(read) for each in entries)


def probes(entry: Entry) -> Iterator[str]:
    traits = f"cudnngen::Traits<{entry.alias}>"
    types = {"scalar": f"{traits}::Scalar"}
    numbers = {
        "family": f"cudnngen::family_of<{entry.alias}>",
        "architecture": f"{traits}::kArchitecture",
        "exact": f"{traits}::kExactArchitecture",
    }
    for matrix in "ABCD":
        types[matrix] = f"{traits}::{matrix}::Element"
        numbers[f"{matrix}_row_major"] = f"{traits}::{matrix}::kRowMajor"
        numbers[f"{matrix}_alignment"] = f"{traits}::{matrix}::kAlignment"
    for keyword, facts in (("auto", numbers), ("using", types)):
        for fact, text in facts.items():
            yield f"{keyword} {entry.probe(fact)} = {text};"


class GemmFacts(NamedTuple):
    entry: Entry
    answers: dict[str, Cursor]
    families: Mapping[str, tuple[str, ...]]

    def probe(self, fact: str) -> Cursor:
        return self.answers[self.entry.probe(fact)]

    def number(self, fact: str) -> int:
        return int(libclang.evaluate(self.probe(fact)) or 0)

    def type(self, fact: str) -> str:
        return cpp_ast.spelled(self.probe(fact).underlying_typedef_type)

    def gemm_type(self, read: frozenset[Path]) -> GemmType:
        self.refuse_indexing()
        members = libclang.children(cpp_ast.definition_of(self.probe("family").type))
        family = members[self.number("family")].spelling.removeprefix("k").lower()
        architecture, exact = self.number("architecture"), bool(self.number("exact"))
        gpu = f"sm_{architecture} GPU" + ("" if exact else " or a later one")
        return GemmType(
            self.entry,
            interface="PlanarGemm" if family == "planar" else "RealGemm",
            headers=self.families.get(family, ()),
            architecture=architecture,
            exact=exact,
            read=read,
            description=(
                " ".join(map(self.describe, "ABCD")),
                f"alpha and beta each point to a {self.type('scalar')}. "
                f"It needs an {gpu}.",
            ),
        )

    def describe(self, matrix: str) -> str:
        order = "row" if self.number(f"{matrix}_row_major") else "column"
        alignment = self.number(f"{matrix}_alignment")
        aligned = f", aligned to {alignment} elements" if alignment > 1 else ""
        return f"{matrix} is {order}-major {self.type(matrix)}{aligned}."

    def refuse_indexing(self) -> None:
        gemm = cpp_ast.definition_of(self.answers[self.entry.alias].type)
        template = cpp_ast.pattern_of(gemm)
        while template is not None and template.kind != CursorKind.CLASS_TEMPLATE:
            template = cpp_ast.template_of(template)
        parameters = [] if template is None else libclang.children(template)
        for index, parameter in enumerate(parameters):
            name = parameter.spelling
            if name in INDEXED and gemm.get_template_argument_value(index):
                raise self.entry.error(f"{name} is not supported")
