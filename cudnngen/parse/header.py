"""A whole header, read into an `Api`."""

import re
from dataclasses import replace

from clang.cindex import Cursor, CursorKind, LinkageKind

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.parse import compiler, evaluation, libclang
from cudnngen.parse.files import Files
from cudnngen.parse.items import Describer, Unsupported, checked_name, with_next
from cudnngen.parse.macros import MacroReader, read_constant
from cudnngen.parse.names import TAGS, Names, key
from cudnngen.parse.options import Header
from cudnngen.parse.probes import Definition, Expansions, Probes
from cudnngen.parse.reader import Reader
from cudnngen.profiles import matches

MACRO = CursorKind.MACRO_DEFINITION.value
TYPEDEF = CursorKind.TYPEDEF_DECL.value
FUNCTION = CursorKind.FUNCTION_DECL.value
VARIABLE = CursorKind.VAR_DECL.value
PARAMETER = CursorKind.PARM_DECL.value
ASM_LABEL = CursorKind.ASM_LABEL_ATTR.value
DECLARATIONS = (*TAGS, TYPEDEF, FUNCTION, VARIABLE)


def read_header(header: Header, docs: bool) -> ir.Api:
    for path in (*header.includes, header.path):
        compiler.check_readable(path)
    # Macros are known only after a first parse. The second, which also holds probes of
    # them, is the one that is read: its declarations and its probes share their types.
    first = compiler.compile_header(header, "", macros=True)
    compiler.check_errors(first, header)
    preprocessed = libclang.children(first.cursor)
    files = Files(first, preprocessed, header)
    definitions = {
        cursor.spelling: Definition(cursor)
        for cursor in preprocessed
        if libclang.kind_of(cursor) == MACRO
    }
    skip = (*header.skip, *header.profile.skip)
    own = [each for each in definitions.values() if files.is_bound(each.cursor)]
    macros = [each for each in own if each.body and not matches(each.name, skip)]
    # The loader needs the version even where --bind or --skip leaves its macros out.
    unwanted = set(header.profile.version_macros) - {each.name for each in macros}
    macros += [d for d in definitions.values() if d.body and d.name in unwanted]
    probes = Probes(header, macros, Expansions(definitions, header))
    top = [each for each in probes.header if libclang.kind_of(each) in DECLARATIONS]
    names = Names(top)
    names.taken.update(each.name for each in macros)
    reader = Reader(files, names, Describer(files, docs), probes.platform)
    read_declarations(reader, [each for each in top if files.is_bound(each)], skip)
    read_macros(reader, probes, macros)
    reader.tagged.complete_all()
    return assemble(header, reader, files, (*skip, *unwanted))


def read_declarations(
    reader: Reader, cursors: list[Cursor], skip: tuple[str, ...]
) -> None:
    for kinds in ((FUNCTION,), (TYPEDEF,), (VARIABLE,), tuple(TAGS)):
        alike = [each for each in cursors if libclang.kind_of(each) in kinds]
        reader.following.update((key(each), after) for each, after in with_next(alike))
    for cursor in cursors:
        kind, name = libclang.kind_of(cursor), cursor.spelling
        try:
            if kind in TAGS:
                read_tagged(reader, cursor)
            elif kind == TYPEDEF:
                reader.typedef(cursor)
            elif matches(name, skip):
                continue
            elif kind == FUNCTION:
                read_function(reader, cursor)
            else:
                read_variable(reader, cursor)
        except Unsupported as reason:
            reader.skip(name, reason, cursor)


def read_tagged(reader: Reader, cursor: Cursor) -> None:
    # A struct without any name is read where it is used, which gives it one.
    if cursor.kind == CursorKind.ENUM_DECL or not cursor.is_anonymous():
        type_ = reader.tagged.type(cursor, cursor.spelling)
        if cursor.is_definition():
            reader.definition(type_)


def read_function(reader: Reader, cursor: Cursor) -> None:
    name = checked_name(cursor.spelling)
    if cursor.linkage != LinkageKind.EXTERNAL:
        raise Unsupported("it is static, so no library exports it")
    signature = reader.signature(cursor.type, name, cursor)
    following = reader.following.get(key(cursor))
    inner = libclang.children(cursor)
    parameters = [each for each in inner if libclang.kind_of(each) == PARAMETER]
    item = reader.describer.item(cursor, following, parameters)
    if earlier := reader.declarations.get(name):
        item["doc"] = earlier.doc or item["doc"]
    label = next((c.spelling for c in inner if libclang.kind_of(c) == ASM_LABEL), None)
    function = ir.Function(
        name=name,
        returns=signature.returns,
        parameters=signature.parameters,
        label=label and checked_name(label),
        **item,
    )
    reader.add(function)


def read_variable(reader: Reader, cursor: Cursor) -> None:
    expression = evaluation.initializer(cursor)
    if expression is None or not cursor.type.get_canonical().is_const_qualified():
        raise Unsupported("it is a variable")
    item = reader.describer.item(cursor, reader.following.get(key(cursor)))
    reader.add(read_constant(reader, checked_name(cursor.spelling), expression, item))


def read_macros(reader: Reader, probes: Probes, macros: list[Definition]) -> None:
    declared = set(reader.declarations)
    for each in reader.declarations.values():
        if isinstance(each, ir.Enum):
            declared.update(member.name for member in each.enumerators)
    macro_reader = MacroReader(reader, probes)
    neighbours = with_next([macro.cursor for macro in macros])
    for macro, (cursor, following) in zip(macros, neighbours, strict=True):
        if macro.parameters is None and macro.body == [macro.name]:
            continue  # `#define RED RED` only lets `#ifdef` see an enumerator.
        try:
            read = macro_reader.read(macro, reader.describer.item(cursor, following))
            if read and read.name in declared:
                replace_hidden(reader, read)
            elif read:
                reader.add(read)
        except Unsupported as reason:
            is_function = isinstance(reader.declarations.get(macro.name), ir.Function)
            only = "only as a macro; the function is bound: " if is_function else ""
            reader.skip(macro.name, f"{only}{reason}", cursor)


def replace_hidden(reader: Reader, macro: ir.Declaration) -> None:
    """C code that uses the name gets the macro, so the bindings must give it too."""
    hidden = reader.declarations.get(macro.name)
    if isinstance(hidden, ir.Constant | ir.Function) and not isinstance(
        macro, ir.Macro
    ):
        del reader.declarations[macro.name]
        reader.add(macro)
    elif not isinstance(hidden, ir.Function):
        members = [
            member.value
            for each in reader.declarations.values()
            if isinstance(each, ir.Enum)
            for member in each.enumerators
            if member.name == macro.name
        ]
        if not (isinstance(macro, ir.Constant) and members == [macro.value]):
            raise Unsupported("this macro hides a declaration, which is bound instead")


def assemble(
    header: Header, reader: Reader, files: Files, skip: tuple[str, ...]
) -> ir.Api:
    profile = header.profile
    name = profile.name or default_name(header.path.stem)
    api = ir.Api(
        name=name,
        library=profile.library or name,
        profile=profile.name,
        platform=reader.platform,
        files=tuple(file.path.name for file in files.bound),
        declarations=tuple(reader.declarations.values()),
        skipped=tuple(dict.fromkeys(reader.skipped)),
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
    return tuple(numbers)


def default_name(stem: str) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "_", stem).strip("_")
    return name if name[:1].isalpha() else f"lib{name}"
