"""The files of the checked crate."""

from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from cudnngen import ir
from cudnngen.plans import checked_api, queries
from cudnngen.plans.notes import THREADS
from cudnngen.roles import ROOM, HandleType, Name, Query
from cudnngen.roles.signature import is_void
from cudnngen.targets.api_queries import deprecation_note
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.rust import rustdoc
from cudnngen.targets.rust.checked.rust_speller import Function, safety_section
from cudnngen.targets.rust.checked.scope import Scope, query_name
from cudnngen.targets.rust.crate import templates_for
from cudnngen.targets.rust.features import features_by_name
from cudnngen.targets.rust.names import identifiers

SUPPORT_MODULES = ("call", "callback", "device", "error", "object", "values")


class Method(NamedTuple):
    """A function again, as a constructor or on its only argument."""

    name: str
    function: Function
    parameters: list[str]
    arguments: list[str]
    returns: str
    safety: str  # Empty if it is safe.


class Handle(NamedTuple):
    name: str
    type: HandleType
    constructor: Method | None
    methods: list[Method]


def checked_scope(project: Project, bindings: Bindings) -> Scope | None:
    """None for a library that has no checked layer."""
    if left_out := project.left_out(bindings.api):
        checked = checked_api(bindings.api.without(left_out), bindings.profile)
    else:
        checked = bindings.checked
    if checked is None:
        return None
    takes_owned = checked.takes_owned(bindings.used_names)
    return Scope(checked, features_by_name(bindings), takes_owned)


def with_checked_layer(
    project: Project, bindings: Bindings, scope: Scope, has_graph: bool
) -> Project:
    checked, api, roles = scope.checked, scope.api, scope.roles
    functions = {plan.call.name: Function(plan, scope) for plan in checked.plans}
    templates = templates_for(scope.names, "rust/checked")
    templates.environment.filters.update(
        query_name=query_name,
        query_arguments=partial(spelled_arguments, scope=scope),
        pattern=pattern,
        deprecation=deprecation,
    )
    modules = ["functions", "handles", "library", "queries"]
    support = list(SUPPORT_MODULES)
    if roles.attributes:
        modules.insert(0, "attributes")
        support.append("attribute")
    if roles.buffer:
        modules.insert(0, "buffer")
    raw_only = [
        f"{scope.link(f.name)}: {scope.prose(why)}." for f, why in roles.raw_only
    ]
    handles = {c: handle_of(e, functions, scope) for c, e in roles.handles.items()}
    context = {
        "api": api,
        "bindings": bindings,
        "library": bindings.library,
        "scope": scope,
        "names": scope.names,
        "roles": roles,
        "room": ROOM,
        "threads": THREADS,
        "data_types": data_type_enums(scope),
        "modules": modules,
        "has_graph": has_graph,
        "raw_only": list(rustdoc.section("Only in the raw crate", raw_only)),
        "handles": handles,
        "functions": functions.values(),
        "listed": {e.name: e for each in functions.values() for e in each.listed},
    }
    rendered = [f"src/{each}.rs" for each in ("lib", *modules)]
    files = {path: templates.render(path, **context) for path in rendered}
    files |= {f"src/{e}.rs": templates.verbatim(f"src/{e}.rs") for e in support}
    added = {f"checked/{path}": text for path, text in files.items()}
    return replace(project, files={**project.files, **added}, notes=checked.notes())


def handle_of(
    handle: HandleType, functions: dict[Name, Function], scope: Scope
) -> Handle:
    constructor, methods = None, []
    if create := scope.roles.constructor(handle):
        new = functions[create.name]
        parameters = [": ".join(each) for each in new.parameters]
        arguments = [each.name for each in new.parameters]
        safety = safety_section(new.duties)
        constructor = Method("new", new, parameters, arguments, "Self", safety)
    for call in scope.roles.methods(handle.typedef):
        if call.returns == "status":
            function, verb = functions[call.name], call.name.words[-1]
            duties = function.duties_with(dict.fromkeys(function.names, "self"))
            name, safety = identifiers([verb])[verb], safety_section(duties)
            methods.append(
                Method(name, function, ["&mut self"], ["self"], "()", safety)
            )
    return Handle(scope.classes[handle.typedef], handle, constructor, methods)


def deprecation(item: ir.Item) -> str:
    if item.deprecated is None:
        return ""
    return rustdoc.deprecation(deprecation_note(item))


def data_type_enums(scope: Scope) -> list[ir.Enum]:
    roles = scope.roles
    members = {*(each.enumerator for each in roles.data_types), *roles.double_types}
    return [each for each in scope.api.enums if members & {*each.enumerators}]


def pattern(enum: ir.Enum) -> str:
    """What matches its enumerators' values, in runs."""
    values = sorted({each.value for each in enum.enumerators})
    runs = groupby(enumerate(values), lambda pair: pair[1] - pair[0])
    ends = ([value for _, value in run] for _, run in runs)
    return " | ".join(f"{e[0]}..={e[-1]}" if e[1:] else str(e[0]) for e in ends)


def spelled_arguments(query: Query, scope: Scope) -> list[str]:
    def spelled(argument: queries.QueryArgument) -> str:
        match argument:
            case queries.Descriptor():
                return "descriptor.as_raw()"
            case queries.Answer(type=pointer):
                return "answer.as_mut_ptr()" + ".cast()" * is_void(pointer.to)
            case queries.Ignored(type=pointer) if is_void(pointer.to):
                return "room::<u64>().as_mut_ptr().cast()"
            case queries.Ignored(type=pointer):
                if isinstance(scope.api.resolve(pointer.to), ir.Pointer):
                    return "[std::ptr::null_mut(); ROOM].as_mut_ptr()"
                return "room().as_mut_ptr()"
            case ir.Enumerator():
                return scope.names.item(argument.name)
        return str(argument)

    return list(map(spelled, queries.query_arguments(query, scope.api)))
