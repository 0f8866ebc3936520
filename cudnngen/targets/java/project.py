"""The files of the Maven project."""

import json
import struct
from functools import partial

from cudnngen import ir
from cudnngen.ir.c_syntax import declare
from cudnngen.targets.api_queries import DefaultValue, default_values
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.c_header import type_definitions
from cudnngen.targets.java.classes import is_class
from cudnngen.targets.java.constants import Constants, class_of
from cudnngen.targets.java.declarations import Declarations
from cudnngen.targets.java.javadoc import Javadoc
from cudnngen.targets.java.lowering import Lowering
from cudnngen.targets.java.maven import maven_files
from cudnngen.targets.java.members import cpp_string, methods, needs_support, statements
from cudnngen.targets.java.names import Names, cpp_name, package_of
from cudnngen.targets.layout import indented
from cudnngen.templating import Templates

LOADER_CLASSES = (
    *("Facts", "FileNames", "FunctionPointer", "Gap", "Library", "LibraryException"),
    *("Parts", "Places", "Search", "VersionCall"),
)
INFOS_PER_METHOD = 1000  # The JVM allows a method 64 KiB of code.


def render(bindings: Bindings, names: Names, *, has_portable: bool) -> Project:
    api = bindings.api
    package = names.package
    javadoc = Javadoc(partial(link, names))
    declarations = Declarations(names, Lowering(bindings, names), javadoc)
    templates = Templates(
        "java",
        quoted=json.dumps,
        indented=indented,
        unnamed=unnamed,
        cpp_value=partial(cpp_value, api),
    )
    page = partial(templates.render, package=package, library=bindings.library)
    java = f"src/main/java/{package.folder}"
    native = "src/main/include"
    uses = [(package_of(used), used) for used in bindings.uses]
    files = {
        **maven_files(bindings, has_portable=has_portable),
        f"{java}/presets/{package.stem}.java": page(
            "preset.java",
            infos=[*imports(names), *declarations.handles, *declarations.rules],
            infos_per_method=INFOS_PER_METHOD,
        ),
        f"{java}/loader/Native.java": page(
            "Native.java", api=api, symbols=other_symbols(api), uses=uses
        ),
        f"{native}/{package.stem}_declarations.h": page(
            "declarations.h", declarations=declarations
        ),
        f"{native}/{package.stem}_forwarders.h": page(
            "forwarders.h",
            fields=sorted(names.cpp_fields.values()),
            types=type_definitions(declarations.lowered, stored=True),
            has_members=needs_support(api),
            variables={cpp_name(each.name) for each in api.variables},
            initializers={
                cpp_name(e.name): statements(api, e) for e in api.initializers
            },
            functions=declarations.lowered.functions,
            constructors=constructors(api),
        ),
        f"{native}/cudnngen.h": templates.verbatim("cudnngen.h"),
    }
    if needs_support(api):
        files[f"{native}/cudnngen_members.h"] = templates.verbatim("cudnngen_members.h")
    # Each class of values extends the one before, and the helper is the last.
    *earlier, last = Constants(names, javadoc).parts()
    base = f"{package.name}.presets.{package.stem}"
    for number, members in enumerate(earlier, 1):
        name = f"{package.stem}Part{number}"
        files[f"{java}/helper/{name}.java"] = page(
            "part.java", name=name, base=base, members=members
        )
        base = name
    files[f"{java}/helper/{package.stem}.java"] = page(
        "helper.java", base=base, members=last, ours=names.ours
    )
    if not declarations.classes:
        files[f"{java}/NoTypes.java"] = page("NoTypes.java")
    for name in LOADER_CLASSES:
        source = templates.verbatim(f"loader/{name}.java")
        files[f"{java}/loader/{name}.java"] = packaged(source, f"{package.name}.loader")
    return Project(files, api.skipped)


def packaged(source: str, package: str) -> str:
    """A run-time class, whose plain source file names no package."""
    return f"// Written by cudnngen. Do not edit.\npackage {package};\n\n{source}"


def link(names: Names, c_name: str) -> str | None:
    """How Javadoc refers to whatever stands for a C name."""
    api = names.api
    declaration = api.by_name.get(c_name)
    if isinstance(declaration, ir.Typedef):
        named = ir.Named(c_name)
        declaration = class_of(api, named) or api.definition(named)
    if declaration and is_class(api, declaration):
        return names.qualified(declaration.name)
    if c_name in names.members:
        return f"{names.package.global_class}#{names.members[c_name]}"
    return None


def imports(names: Names) -> list[str]:
    """Classes to import by name, as the Parser's `*` imports may have the same name."""
    return [
        f'new Info().javaText("import {names.qualified(each.name)};")'
        for each in names.api.types
        if each.name[0].isupper()
        and each.name not in names.provided
        and is_class(names.api, each)
    ]


def other_symbols(api: ir.Api) -> dict[str, str]:
    """The functions and variables that the library exports under another name."""
    return {e.name: e.symbol for e in methods(api) if e.name != e.symbol}


def unnamed(function: ir.Function) -> str:
    """A function's C type, without the parameters' names, which may be macros."""
    parameters = tuple(ir.Parameter("", each.type) for each in function.parameters)
    return declare(ir.FunctionType(function.returns, parameters))


def constructors(api: ir.Api) -> dict[str, list[DefaultValue]]:
    """What the C++ constructor of each struct writes, which `new` in Java calls."""
    records = api.records if api.language == "c++" else []
    return {cpp_name(each.name): default_values(api, each) for each in records}


def cpp_value(api: ir.Api, default: DefaultValue) -> str:
    """A number is written as its bits, which is exact for infinities and NaN too."""
    type_, value = default.type, default.value
    if isinstance(value, bytes):
        return f"+{cpp_string(value)}"
    size, resolved = api.size_of(type_), api.resolve(type_)
    if isinstance(resolved, ir.Primitive) and resolved.is_float:
        value = int.from_bytes(struct.pack(">f" if size == 4 else ">d", value))
    return f"uint{8 * size}_t({int(value) % (1 << 8 * size)}u)"
