"""The files of the checked package."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from cudnngen import ir
from cudnngen.plans import CheckedApi, queries
from cudnngen.roles import Name, Query, RawOnly
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.java.checked import value_classes
from cudnngen.targets.java.checked.handle_classes import handle_class
from cudnngen.targets.java.checked.java_speller import Method
from cudnngen.targets.java.checked.scope import (
    STYLE,
    SUPPORT,
    Scope,
    Unsupported,
    query_name,
)
from cudnngen.targets.java.javadoc import escape
from cudnngen.targets.java.literals import number_literal
from cudnngen.targets.java.project import packaged
from cudnngen.templating import Templates


def with_checked_layer(
    project: Project, bindings: Bindings, checked: CheckedApi, scope: Scope
) -> Project:
    methods, unsupported = {}, []
    for plan in checked.plans:
        try:
            methods[plan.call.name] = Method(plan, scope)
        except Unsupported as reason:
            unsupported.append(RawOnly(plan.call.function, str(reason)))
    folder = f"src/main/java/{scope.names.package.folder}/checked"
    raw_only = [*checked.roles.raw_only, *unsupported]
    added = {
        f"{folder}/{name}.java": text
        for name, text in sources(bindings, scope, methods, raw_only)
    }
    notes = (*project.notes, *checked.notes(unsupported))
    return replace(project, files={**project.files, **added}, notes=notes)


def sources(
    bindings: Bindings,
    scope: Scope,
    methods: dict[Name, Method],
    raw_only: list[RawOnly],
) -> Iterator[tuple[str, str]]:
    """The name and the text of each class."""
    roles, package = scope.roles, f"{scope.names.package.name}.checked"
    templates = Templates(
        "java/checked",
        listed=STYLE.listed,
        block=block,
        escaped=escape,
        heading=partial(value_classes.heading, scope=scope),
        member=lambda item: scope.function(item.name),
        constants=lambda items, handle: [handle.constants[e.name] for e in items],
        literal=number_literal,
        query_name=query_name,
        query_arguments=partial(spelled_arguments, scope=scope),
    )
    page = partial(
        templates.render,
        package=package,
        scope=scope,
        roles=roles,
        raw=scope.names.package.global_class,
        facade=scope.facade,
        error=scope.error,
        title=escape(bindings.library.title),
    )
    for name in sorted(SUPPORT - {"DeviceMemory"} if scope.memory_import else SUPPORT):
        source = scope.memory_import + templates.verbatim(f"{name}.java")
        yield name, packaged(source, package)
    yield scope.facade, page("functions.java", methods=methods.values())
    yield "package-info", page("package-info.java", raw_only=raw_only)
    yield "Queries", page("Queries.java")
    yield "Failures", page("Failures.java")
    yield scope.error, page("exception.java")
    for name, category in scope.errors.items():
        yield name, page("category.java", name=name, category=category)
    if roles.buffer:
        allocate = methods[roles.calls[roles.buffer.allocate.name].name]
        yield "DeviceBuffer", page("DeviceBuffer.java", allocate=allocate)
    for each in roles.handles.values():
        handle = handle_class(each, methods, scope)
        yield handle.name, page("handle.java", handle=handle)
    for enum in scope.enums:
        name, constants = scope.classes[enum.name], value_classes.constants_of(enum)
        yield name, page("enum.java", name=name, enum=enum, constants=constants)
    for declared in scope.records:
        record = value_classes.record_class(declared, scope)
        yield record.name, page("record.java", record=record)
    for method in methods.values():
        for entry in method.entries:
            yield entry.interface, page("callback.java", entry=entry)


def spelled_arguments(query: Query, scope: Scope) -> list[str]:
    def spelled(argument: queries.QueryArgument) -> str:
        match argument:
            case queries.Descriptor():
                return "call.use(descriptor, name)"
            case queries.Answer():
                return "answer"
            case queries.Ignored(type=pointer):
                return f"new {scope.raw_class(pointer)}(call.room(1))"
            case ir.Enumerator():
                return scope.function(argument.name)
        return str(argument)

    return list(map(spelled, queries.query_arguments(query, scope.api)))


def block(lines: str | list[str], depth: int) -> str:
    """Lines for a place in a template that is `depth` levels in."""
    text = lines if isinstance(lines, str) else "\n".join(lines)
    margin = "\n" + "    " * depth
    return text.replace("\n", margin).replace(f"{margin}\n", "\n\n")
