"""The files of the -sys crate."""

from functools import cache, partial

from cudnngen.ir import Enum, Named, Record
from cudnngen.targets.api_queries import address_of, callables
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.layout import indented
from cudnngen.targets.rust import (
    const_expressions,
    formatting,
    members,
    rustdoc,
    type_spelling,
)
from cudnngen.targets.rust.features import all_features, features_by_name
from cudnngen.targets.rust.macro_bodies import macro_body
from cudnngen.targets.rust.names import Names, crate_name
from cudnngen.templating import Templates

RENDERED_MODULES = ("lib", "loader/archive", "loader/library", "loader/uses")
LOADER_MODULES = (
    *("mod", "error", "files", "linked", "loaded"),
    *("parts", "places", "releases", "search", "system", "version"),
)
SUPPORT_FILES = ("src/support.rs", *(f"src/loader/{m}.rs" for m in LOADER_MODULES))
LINKING_FILES = ("build.rs", "src/loader/link.rs")
LOADER_NAMES = ("is_available", "library_path", "load", "LoadError")


def render(bindings: Bindings) -> Project:
    api = bindings.api.without(const_expressions.inexpressible(bindings.api))
    api = api.without(dict(members.inexpressible(api)))
    names = Names(api, features=features_by_name(bindings))
    templates = templates_for(names)
    own_types = [each for each in api.types if not bindings.provider(each)]
    contents = {
        "constants": api.constants or api.enumerators,
        "functions": [each for each in api.functions if not each.variadic],
        "initializers": api.initializers,
        "layout": [each for each in own_types if isinstance(each, Record)],
        "macros": api.macros,
        "stored": [e for e in own_types if isinstance(e, Record) and e.stored_fields],
        "symbols": api.variables or any(each.variadic for each in api.functions),
    }
    modules = [*(name for name, items in contents.items() if items), "types"]
    context = {
        "api": api,
        "names": names,
        "bindings": bindings,
        "library": bindings.library,
        "modules": modules,
        "records": contents["layout"],
        "stored": contents["stored"],
        "exported": [each for each in modules if each not in ("layout", "stored")],
        "functions": callables(api),
        # Each enumerator is written twice: in its enum, and at the top of the crate.
        "enumerator_attributes": {
            each.name: list(rustdoc.attributes(names, each)) for each in api.enumerators
        },
        "must_use": must_use(bindings),
        "loader_names": [name for name in LOADER_NAMES if name not in api.names],
    }
    generated = [f"src/{each}.rs" for each in (*RENDERED_MODULES, *modules)]
    files = {path: templates.render(path, **context) for path in generated}
    if names.features:
        groups = by_feature(names, all_features(bindings))
        files["src/exports.rs"] = templates.render(
            "src/exports.rs", exports=groups, **context
        )
    files |= {path: templates.verbatim(path) for path in SUPPORT_FILES}
    if bindings.library.bundled:  # A shim is compiled, so there is no need to find it.
        files["build.rs"] = templates.verbatim("shim/build.rs")
    else:
        files |= {path: templates.verbatim(path) for path in LINKING_FILES}
    return Project(files, api.skipped)


def by_feature(names: Names, features: list[str]) -> dict[str, list[str]]:
    """The names that need no feature come first, under ""."""
    groups: dict[str, list[str]] = {each: [] for each in ("", *features)}
    for name in names.items:
        groups[names.features.get(name, "")].append(name)
    return {feature: group for feature, group in groups.items() if group}


def templates_for(names: Names, folder: str = "rust") -> Templates:
    """A folder of templates, with the filters that write an API's parts as Rust."""
    outside = cache(lambda: Names(names.api, "crate::", names.features))
    templates = Templates(
        folder,
        name=lambda item: names.item(item.name),
        type=partial(type_spelling.rust_type, names),
        outer_type=lambda type_: type_spelling.rust_type(outside(), type_),
        parameters=partial(type_spelling.parameter_list, names),
        arrow=partial(type_spelling.arrow, names),
        attributes=partial(rustdoc.attributes, names),
        indented=indented,
        constant=partial(const_expressions.constant, names),
        integer=partial(const_expressions.integer, names),
        enum_value=partial(const_expressions.enum_value, names),
        body=partial(macro_body, names),
        defaults=partial(const_expressions.defaults, names),
        assignments=partial(members.assignments, names),
        view=partial(members.view, names.api),
        accessors=lambda record: members.accessors(outside(), record),
        platform_condition=members.platform_condition,
        address=partial(address_of, names.api),
        representation=type_spelling.representation,
        derives=partial(type_spelling.derives, names.api),
        layout_condition=partial(type_spelling.layout_condition, names.api),
        define=formatting.constant,
        assign=formatting.assignment,
        listed=formatting.STYLE.listed,
        callback=partial(formatting.callback, names),
        crate=crate_name,
    )
    templates.environment.tests["union"] = type_spelling.is_union
    return templates


def must_use(bindings: Bindings) -> set[str]:
    """The status enum. Rust cannot mark an alias, so then its functions are marked."""
    api, status = bindings.api, bindings.profile.status_type
    if status is None or status not in api.by_name:
        return set()
    if isinstance(enum := api.definition(Named(status)), Enum):
        return {enum.name}
    return {each.name for each in callables(api) if each.returns == Named(status)}
