"""The names that C++ declarations get in C."""

import re

from clang.cindex import Cursor, CursorKind

from cudnngen.parse import libclang
from cudnngen.parse.cpp import cpp_ast


def type_name(cursor: Cursor) -> str:
    """`cutlass::Array<cutlass::half_t, 8>` is `cutlass_Array_half_t_8`."""
    template, _, arguments = cpp_ast.spelled(cursor.type).partition("<")
    arguments = arguments.replace("*", " ptr ").replace("-", " minus ")
    words = [each.rpartition("::")[2] for each in re.findall(r"[\w:]+", arguments)]
    return "_".join([*template.split("::"), *words])


def scoped_name(cursor: Cursor) -> str:
    """Its qualified name, with `_` for `::`."""
    if cursor.kind == CursorKind.TRANSLATION_UNIT:
        return ""
    if libclang.kind_of(cursor) in cpp_ast.RECORDS and not cpp_ast.is_nameless(cursor):
        return type_name(cursor)
    own = cursor.spelling if libclang.kind_of(cursor) not in cpp_ast.RECORDS else ""
    return "_".join(filter(None, (scoped_name(cursor.semantic_parent), own)))
