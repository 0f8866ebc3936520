"""The files of the Maven project."""

import json
from functools import partial

from cudnngen.ir import Api, Function, FunctionType, Named, Parameter, Typedef
from cudnngen.ir.c_syntax import declare
from cudnngen.targets.api_queries import callables
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.c_header import type_definitions
from cudnngen.targets.java.constants import Constants, class_of
from cudnngen.targets.java.constructors import constructors, cpp_value
from cudnngen.targets.java.declarations import Declarations
from cudnngen.targets.java.javadoc import Javadoc
from cudnngen.targets.java.lowering import Lowering, is_class
from cudnngen.targets.java.names import Names, package_of
from cudnngen.targets.layout import indented
from cudnngen.templating import Templates

JAVACPP = "1.5.14"
LOADER_CLASSES = ("FunctionPointer", "Library", "LibraryException", "Places", "Search")
RULES_PER_METHOD = 1000  # The JVM allows a method 64 KiB of code.


def render(bindings: Bindings) -> Project:
    api = bindings.api
    names = Names(bindings)
    package = names.package
    javadoc = Javadoc(partial(link, names))
    lowered = Lowering(bindings, names).run()
    declarations = Declarations(names, lowered, javadoc)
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
        "pom.xml": page(
            "pom.xml", version=bindings.version, javacpp=JAVACPP, uses=uses
        ),
        f"{java}/presets/{package.stem}.java": page(
            "preset.java",
            handles=declarations.handles,
            rules=declarations.rules,
            rules_per_method=RULES_PER_METHOD,
            imports=ambiguous_classes(names),
        ),
        f"{java}/helper/{package.stem}.java": page(
            "helper.java", values=Constants(names, javadoc), ours=names.ours
        ),
        f"{java}/loader/Native.java": page(
            "Native.java", symbols=other_symbols(api), uses=uses
        ),
        f"{native}/{package.stem}_declarations.h": page(
            "declarations.h", declarations=declarations
        ),
        f"{native}/{package.stem}_forwarders.h": page(
            "forwarders.h",
            fields=sorted(names.cpp_fields.values()),
            types=type_definitions(lowered.api),
            functions=lowered.api.functions,
            constructors=constructors(api),
        ),
        f"{native}/cudnngen.h": templates.verbatim("cudnngen.h"),
    }
    if not declarations.classes:
        files[f"{java}/NoTypes.java"] = page("NoTypes.java")
    for name in LOADER_CLASSES:
        source = templates.verbatim(f"loader/{name}.java")
        files[f"{java}/loader/{name}.java"] = source.replace(
            "package loader;", f"package {package.name}.loader;"
        )
    return Project(files, api.skipped)


def link(names: Names, c_name: str) -> str | None:
    """How Javadoc refers to whatever stands for a C name."""
    api = names.api
    declaration = api.by_name.get(c_name)
    if isinstance(declaration, Typedef):
        named = Named(c_name)
        declaration = class_of(api, named) or api.definition(named)
    if declaration and is_class(api, declaration):
        return names.qualified(declaration.name)
    if c_name in names.members:
        return f"{names.package.global_class}#{names.members[c_name]}"
    return None


def ambiguous_classes(names: Names) -> list[str]:
    """Classes to import by name, as the Parser's `*` imports may have the same name."""
    return [
        names.qualified(each.name)
        for each in names.api.types
        if each.name[0].isupper()
        and each.name not in names.provided
        and is_class(names.api, each)
    ]


def other_symbols(api: Api) -> dict[str, str]:
    """The functions that the library exports under another name."""
    return {e.name: e.symbol for e in callables(api) if e.name != e.symbol}


def unnamed(function: Function) -> str:
    """A function's C type, without the parameters' names, which may be macros."""
    parameters = tuple(Parameter("", each.type) for each in function.parameters)
    return declare(FunctionType(function.returns, parameters))
