"""Lowers a whole C++ header and its kernels to C declarations."""

from collections.abc import Sequence

from clang.cindex import Cursor, TranslationUnit

from cudnngen import ir
from cudnngen.parse.cpp import cpp_probes
from cudnngen.parse.cpp.cpp_probes import Line, Questions
from cudnngen.parse.cpp.kernels_file import Kernels
from cudnngen.parse.cpp.namespaces import read_scope
from cudnngen.parse.cpp.shim_exports import PRELUDE, Exports, functor_lines
from cudnngen.parse.cpp.shim_parts import GemmType, Lowered
from cudnngen.parse.cpp.type_lowering import Types
from cudnngen.parse.files import Files
from cudnngen.parse.header import Header
from cudnngen.parse.items import Describer
from cudnngen.resources import shipped

INTERFACES = "support/interfaces.h"


def version_lines(header: Header) -> list[Line]:
    name = header.profile.shim.version_header
    lines = (f"#if __has_include(<{name}>)", f"#include <{name}>", "#endif")
    return [Line(text) for text in lines if name]


def read_cpp(
    header: Header, kernels: Kernels, gemms: Sequence[GemmType], docs: bool
) -> Lowered:
    prelude = [*cpp_probes.include_lines(header, kernels), *version_lines(header)]
    if kernels:
        prelude += [Line(f'#include "{INTERFACES}"'), *PRELUDE]
        prelude += [line for each in kernels.functors for line in functor_lines(each)]

    def read(unit: TranslationUnit, top: list[Cursor], questions: Questions) -> Lowered:
        files = Files(unit, top, header, is_cpp=True)
        types = Types(Describer(files, docs), questions)
        read_scope(types, top)
        # From here on the shim's own declarations count as bound, and keep comments.
        files.at(shipped("templates") / "shim" / INTERFACES).bound = True
        shim = Exports(types, top) if kernels else None
        memory = shim.memory() if shim else ()
        functors = tuple(map(shim.functor, kernels.functors)) if shim else ()
        lowered_gemms = tuple(map(shim.gemm, gemms)) if shim else ()
        types.complete_all()
        macros = header.profile.version_macros
        version = [questions.number(each, until_known=0) for each in macros]
        found = types.declarations.values()
        return Lowered(
            declarations=tuple(found if docs else map(ir.undocumented, found)),
            twins=tuple(types.twins),
            skipped=tuple(dict.fromkeys(types.skipped)),
            files=tuple(file.path.name for file in files.bound),
            read=cpp_probes.files_read(unit).union(*(each.read for each in gemms)),
            version=() if None in version else tuple(each or 0 for each in version),
            memory=memory,
            functors=functors,
            gemms=lowered_gemms,
        )

    return cpp_probes.settle(header, prelude, read)
