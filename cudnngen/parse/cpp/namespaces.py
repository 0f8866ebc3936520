"""Walks the bound files. It lowers their types, and reports all else as skipped."""

from clang.cindex import AccessSpecifier, Cursor, CursorKind

from cudnngen import ir
from cudnngen.parse import libclang
from cudnngen.parse.cpp import cpp_ast
from cudnngen.parse.cpp.cpp_ast import scoped_name
from cudnngen.parse.cpp.type_lowering import ALIASES, Types
from cudnngen.parse.definitions import Definition
from cudnngen.parse.items import Unsupported

SCOPES = (CursorKind.NAMESPACE.value, CursorKind.LINKAGE_SPEC.value)
TEMPLATE = "it is a template, and only instantiations have a layout"
NOT_BOUND = {
    CursorKind.FUNCTION_DECL.value: "it is a C++ function",
    CursorKind.FUNCTION_TEMPLATE.value: "it is a C++ function",
    CursorKind.CLASS_TEMPLATE.value: TEMPLATE,
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL.value: TEMPLATE,
    CursorKind.VAR_DECL.value: "it is a C++ variable or constant",
    CursorKind.UNEXPOSED_DECL.value: "it is neither an enum nor a struct",
}
METHODS = (CursorKind.CXX_METHOD.value, CursorKind.FUNCTION_TEMPLATE.value)


def read_scope(types: Types, cursors: list[Cursor]) -> None:
    is_bound = types.describer.files.is_bound
    for cursor in cursors:
        kind = libclang.kind_of(cursor)
        try:
            if kind == CursorKind.MACRO_INSTANTIATION.value or not is_bound(cursor):
                continue
            if kind in SCOPES:
                read_scope(types, libclang.children(cursor))
            elif kind == CursorKind.MACRO_DEFINITION.value:
                if Definition(cursor).body:
                    types.skip(cursor.spelling, "it is a macro in C++", cursor)
            elif kind in NOT_BOUND and cursor.spelling:
                raise Unsupported(NOT_BOUND[kind])
            elif kind in ALIASES:
                types.alias(cursor)
            else:
                read_tagged(types, cursor)
        except Unsupported as reason:
            types.skip(scoped_name(cursor), reason, cursor)


def read_tagged(types: Types, cursor: Cursor) -> None:
    kind = libclang.kind_of(cursor)
    if kind == CursorKind.ENUM_DECL.value:
        first = cpp_ast.of_kind(cursor, CursorKind.ENUM_CONSTANT_DECL)[:1]
        scope = scoped_name(cursor.semantic_parent)
        words = (scope, "enum", *(each.spelling for each in first))
        types.tagged(cpp_ast.definition_of(cursor.type), "_".join(filter(None, words)))
    elif kind in cpp_ast.RECORDS and not cpp_ast.is_nameless(cursor):
        named = types.tagged(cpp_ast.definition_of(cursor.type), "")
        assert isinstance(named, ir.Named)
        if cursor.is_definition():
            types.complete(named.name)
            read_members(types, cursor, named.name)


def read_members(types: Types, record: Cursor, name: str) -> None:
    """The types that are declared inside a class, and what of it is left out."""
    lowered = types.declarations[name]
    fields = [f.name for f in lowered.fields] if isinstance(lowered, ir.Record) else []
    left_out = []
    for member in libclang.children(record):
        kind = libclang.kind_of(member)
        if member.access_specifier != AccessSpecifier.PUBLIC:
            continue
        if kind in METHODS and member.spelling not in fields:
            left_out.append(f"{member.spelling}()")
        elif kind in (CursorKind.VAR_DECL.value, CursorKind.CLASS_TEMPLATE.value):
            left_out.append(member.spelling)
        else:
            read_tagged(types, member)
    if left_out and fields:
        types.skip(name, f"bound without {', '.join(dict.fromkeys(left_out))}", record)
