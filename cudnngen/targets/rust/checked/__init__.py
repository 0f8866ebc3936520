"""The checked layer of the Rust target: a second crate, in the folder `checked`."""

from dataclasses import replace
from itertools import groupby

from cudnngen.ir import Enum
from cudnngen.roles import ROOM, Roles, find_roles
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.rust.checked import docs
from cudnngen.targets.rust.checked.functions import function_view, query_view
from cudnngen.targets.rust.checked.handles import attributes_view, handle_view
from cudnngen.targets.rust.checked.scope import Scope
from cudnngen.targets.rust.crate import templates_for

SUPPORT_MODULES = ("call", "callback", "error", "object", "values")


def with_checked_layer(project: Project, bindings: Bindings) -> Project:
    left_out = project.left_out(bindings.api)
    api = bindings.api.excluding(left_out) if left_out else bindings.api
    roles = find_roles(api, bindings.profile)
    if roles is None:
        return project
    scope = Scope(api, roles)
    templates = templates_for(scope.names, "rust/checked")
    attributes = roles.attributes and attributes_view(roles.attributes, scope)
    modules = ["functions", "handles", "library", "queries"]
    support = list(SUPPORT_MODULES)
    if attributes:
        modules.insert(0, "attributes")
        support.append("attribute")
    context = {
        "api": api,
        "bindings": bindings,
        "library": bindings.library,
        "names": scope.names,
        "classes": scope.classes,
        "roles": roles,
        "statuses": roles.statuses,
        "categories": scope.categories,
        "room": ROOM,
        "data_type": data_type(scope),
        "modules": modules,
        "raw_only": raw_only(roles, scope),
        "attributes": attributes,
        "handles": [handle_view(each, scope) for each in roles.handles.values()],
        "queries": [query_view(each, scope) for each in roles.queries],
        "functions": [function_view(each, scope) for each in roles.calls.values()],
        "listed": {name: pattern(enum) for name, enum in scope.listed.items()},
    }
    rendered = ["Cargo.toml", *(f"src/{each}.rs" for each in ("lib", *modules))]
    files = {path: templates.render(path, **context) for path in rendered}
    files |= {f"src/{e}.rs": templates.verbatim(f"src/{e}.rs") for e in support}
    added = {f"checked/{path}": text for path, text in files.items()}
    return replace(project, files={**project.files, **added}, notes=roles.notes)


def data_type(scope: Scope) -> str | None:
    """The enum of element types."""
    roles = scope.roles
    members = {each.enumerator.name for each in roles.data_types}
    members |= {each.name for each in roles.double_types}
    for enum in scope.api.enums:
        if any(each.name in members for each in enum.enumerators):
            return enum.name
    return None


def pattern(enum: Enum) -> str:
    """What matches its enumerators' values, in runs."""
    values = sorted({each.value for each in enum.enumerators})
    runs = groupby(enumerate(values), lambda pair: pair[1] - pair[0])
    ends = ([value for _, value in run] for _, run in runs)
    return " | ".join(f"{e[0]}..={e[-1]}" if e[1:] else str(e[0]) for e in ends)


def raw_only(roles: Roles, scope: Scope) -> list[str]:
    entries = [
        f"{scope.link(function.name)}: {scope.prose(reason)}."
        for function, reason in roles.raw_only
    ]
    return docs.bullets(entries)
