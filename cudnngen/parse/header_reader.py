"""A whole header, read into an `Api`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

from clang.cindex import Cursor, CursorKind, LinkageKind

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.parse import compiler, libclang
from cudnngen.parse.catalog import Catalog
from cudnngen.parse.clang_types import is_variadic
from cudnngen.parse.definitions import Definition, Expansions
from cudnngen.parse.files import TAGGED, Files
from cudnngen.parse.header import Header
from cudnngen.parse.initializers import read_initializers
from cudnngen.parse.items import Unsupported, checked_name, with_next
from cudnngen.parse.left_out import left_out
from cudnngen.parse.macros import MacroReader
from cudnngen.parse.probes import Probes
from cudnngen.parse.type_names import Names, key
from cudnngen.parse.type_reader import Reader
from cudnngen.parse.variables import read_variable
from cudnngen.profiles import matches

# A comment is a heading if the next declaration of the same group follows at once.
GROUPS = (
    (CursorKind.FUNCTION_DECL,),
    (CursorKind.TYPEDEF_DECL,),
    (CursorKind.VAR_DECL,),
    TAGGED,
)


def read_header(header: Header, docs: bool) -> ir.Api:
    # The first parse only finds the macros. The second adds probes of them, and all is
    # read from it, so that declarations and macros refer to the same types.
    first, dialect = compiler.first_parse(header)
    preprocessed = libclang.children(first.cursor)
    files = Files(first, preprocessed, header)
    definitions = {
        cursor.spelling: Definition(cursor)
        for cursor in libclang.of_kind(preprocessed, CursorKind.MACRO_DEFINITION)
    }
    skip = (*header.skip, *header.profile.skip)
    own = own_macros(files, preprocessed, definitions)
    macros = [m for m in own if not (m.is_flag or matches(m.name, skip))]
    # The loader needs the version even where --bind or --skip leaves its macros out.
    unwanted = set(header.profile.version_macros) - {each.name for each in macros}
    macros += [d for d in definitions.values() if d.name in unwanted and d.body]
    probes = Probes(header, dialect, macros, Expansions(definitions, header))
    top = libclang.of_kind(probes.header, *chain(*GROUPS))
    catalog = Catalog(files, Names(top), docs)
    catalog.names.taken.update(each.name for each in macros)
    reader = Reader(catalog, probes.platform)
    bound = [each for each in top if files.is_bound(each)]
    read_declarations(reader, probes, bound, skip)
    read_macros(reader, probes, macros)
    reader.finish()
    read_initializers(catalog, probes, macros)
    catalog.skipped += (*dialect.caveats, *left_out(catalog, top, definitions))
    api = assemble(header, catalog, probes.platform, (*skip, *unwanted))
    if not skip:
        return api
    # Functions and macros that match were never read, so `assemble` did not see them.
    seen = (*(each.name for each in own), *(each.spelling for each in bound))
    return replace(api, excluded=api.excluded | {n for n in seen if matches(n, skip)})


def own_macros(
    files: Files, top: list[Cursor], definitions: Mapping[str, Definition]
) -> list[Definition]:
    """Those of the bound files, and any other that hides one of their functions."""
    functions = libclang.of_kind(top, CursorKind.FUNCTION_DECL)
    hiding = (each for each in functions if each.spelling in definitions)
    hidden = {each.spelling for each in hiding if files.is_bound(each)}
    return [
        each
        for each in definitions.values()
        if each.name in hidden or files.is_bound(each.cursor)
    ]


def read_declarations(
    reader: Reader, probes: Probes, cursors: list[Cursor], skip: tuple[str, ...]
) -> None:
    catalog = reader.catalog
    for kinds in GROUPS:
        pairs = with_next(libclang.of_kind(cursors, *kinds))
        catalog.following.update((key(each), after) for each, after in pairs)
    for cursor in cursors:
        kind, name = cursor.kind, cursor.spelling
        try:
            if kind in TAGGED:
                read_tagged(reader, cursor)
            elif kind == CursorKind.TYPEDEF_DECL:
                reader.typedef(cursor)
            elif matches(name, skip):
                continue
            elif kind == CursorKind.FUNCTION_DECL:
                catalog.add(read_function(reader, probes, cursor))
            else:
                catalog.add(
                    read_variable(reader, probes, cursor, asm_label(probes, cursor))
                )
        except Unsupported as reason:
            catalog.skip(name, reason, cursor)


def read_tagged(reader: Reader, cursor: Cursor) -> None:
    # A struct without any name is read where it is used, which gives it one.
    if cursor.kind == CursorKind.ENUM_DECL or not cursor.is_anonymous():
        type_ = reader.tagged.type(cursor, cursor.spelling)
        if cursor.is_definition():
            reader.tagged.definition(type_)


def read_function(reader: Reader, probes: Probes, cursor: Cursor) -> ir.Function:
    name = checked_name(cursor.spelling)
    if cursor.linkage != LinkageKind.EXTERNAL:
        raise Unsupported("it is static, so no library exports it")
    signature = reader.signature(cursor.type, name, cursor, may_vary=True)
    item = reader.catalog.item(cursor)
    if earlier := reader.catalog.declarations.get(name):
        item["doc"] = earlier.doc or item["doc"]
    return ir.Function(
        name=name,
        returns=signature.returns,
        parameters=signature.parameters,
        label=asm_label(probes, cursor),
        variadic=is_variadic(cursor.type),
        **item,
    )


def asm_label(probes: Probes, declaration: Cursor) -> str | None:
    """The symbol, if an asm label or `#pragma redefine_extname` has changed it."""
    symbol = probes.symbol(declaration)
    return None if symbol == declaration.spelling else checked_name(symbol)


def read_macros(reader: Reader, probes: Probes, macros: list[Definition]) -> None:
    catalog = reader.catalog
    values = {each.name: each.value for each in catalog.enumerators()}
    declared = {*catalog.declarations, *values}
    macro_reader = MacroReader(reader, probes)
    neighbours = with_next([macro.cursor for macro in macros])
    for macro, (cursor, following) in zip(macros, neighbours, strict=True):
        is_function = isinstance(catalog.declarations.get(macro.name), ir.Function)
        if macro.parameters is None and macro.body == [macro.name]:
            continue  # `#define RED RED` only lets `#ifdef` see an enumerator.
        if not (macro.body or is_function):
            continue
        try:
            read = macro_reader.read(macro, catalog.describer.item(cursor, following))
            if read and read.name in declared:
                replace_hidden(catalog, read, values.get(read.name))
            elif read:
                catalog.add(read)
        except Unsupported as reason:
            only = "only as a macro; the function is bound: " if is_function else ""
            catalog.skip(macro.name, f"{only}{reason}", cursor)


def replace_hidden(
    catalog: Catalog, macro: ir.Declaration, enumerator: int | None
) -> None:
    """A macro has a declaration's name. C code gets the macro, so bindings do too."""
    hidden = catalog.declarations.get(macro.name)
    is_replaceable = isinstance(hidden, ir.Constant | ir.Function | ir.Variable)
    repeats_enumerator = isinstance(macro, ir.Constant) and macro.value == enumerator
    if is_replaceable and not isinstance(macro, ir.Macro):
        del catalog.declarations[macro.name]
        catalog.add(macro)
    elif isinstance(hidden, ir.Function):
        raise Unsupported("C code gets the macro, which may give another result")
    elif not repeats_enumerator:
        raise Unsupported("this macro hides a declaration, which is bound instead")


def assemble(
    header: Header, catalog: Catalog, platform: ir.Platform, skip: tuple[str, ...]
) -> ir.Api:
    profile = header.profile
    name = profile.name or default_name(header.path.stem)
    api = ir.Api(
        name=name,
        library=profile.library or name,
        profile=profile.name,
        platform=platform,
        files=tuple(file.name for file in catalog.files.bound),
        paths=tuple(file.path.resolve() for file in catalog.files.bound),
        declarations=tuple(catalog.declarations.values()),
        skipped=tuple(dict.fromkeys(catalog.skipped)),
    )
    api = replace(api, version=version_of(api, header))
    named = [each.name for each in (*api.declarations, *api.skipped)]
    api = api.excluding({name for name in named if matches(name, skip)})
    if not api.declarations:
        raise InputError(
            "\n".join([f"{header.path} holds nothing to bind", *map(str, api.skipped)]),
            "to bind the files that it includes, name them with --bind",
        )
    return api


def version_of(api: ir.Api, header: Header) -> tuple[int, ...]:
    numbers = []
    for name in header.profile.version_macros:
        macro = api.by_name.get(name)
        if not isinstance(macro, ir.Constant):
            return ()
        if not isinstance(macro.value, int) or macro.value < 0:
            message = f"{header.path}: {name} is no part of a version number"
            raise InputError(message, "version_macros names three integer macros")
        numbers.append(macro.value)
    return header.profile.version_from(numbers)


def default_name(stem: str) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "_", stem).strip("_")
    return name if name[:1].isalpha() else f"lib{name}"
