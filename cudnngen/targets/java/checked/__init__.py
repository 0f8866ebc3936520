"""The checked layer of the Java target: the subpackage `checked`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from types import SimpleNamespace as View

from cudnngen.roles import RawOnly, find_roles
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.java.checked.handles import handle_view
from cudnngen.targets.java.checked.methods import listed, method_view, query_view
from cudnngen.targets.java.checked.scope import SUPPORT, Scope, Unsupported
from cudnngen.targets.java.checked.value_classes import enum_view, record_view
from cudnngen.targets.java.javadoc import Javadoc, escape
from cudnngen.targets.java.names import Names
from cudnngen.targets.java.project import link
from cudnngen.templating import Templates


def with_checked_layer(project: Project, bindings: Bindings) -> Project:
    roles = find_roles(bindings.api, bindings.profile)
    if roles is None:
        return project
    names = Names(bindings)
    scope = Scope(names, roles, Javadoc(partial(link, names)))
    if roles.statuses.type not in scope.classes:
        note = f"there is no checked layer: {roles.statuses.type} is not 32 bits wide"
        return replace(project, notes=(*project.notes, note))
    methods, raw_only = {}, list(roles.raw_only)
    for c_name, call in roles.calls.items():
        try:
            methods[c_name] = method_view(call, scope)
        except Unsupported as reason:
            raw_only.append(RawOnly(call.function, str(reason)))
    folder = f"src/main/java/{names.package.folder}/checked"
    added = {
        f"{folder}/{name}.java": text
        for name, text in sources(bindings, scope, methods, raw_only)
    }
    notes = (*project.notes, *roles._replace(raw_only=tuple(raw_only)).notes)
    return replace(project, files={**project.files, **added}, notes=notes)


def sources(
    bindings: Bindings, scope: Scope, methods: dict[str, View], raw_only: list[RawOnly]
) -> Iterator[tuple[str, str]]:
    """The name and the text of each class."""
    roles, package = scope.roles, f"{scope.names.package.name}.checked"
    templates = Templates("java/checked", listed=listed, block=block, escaped=escape)
    page = partial(
        templates.render,
        package=package,
        raw=scope.names.package.global_class,
        facade=scope.facade,
        error=scope.error,
        title=escape(bindings.library.title),
    )
    for name in sorted(SUPPORT):
        source = templates.verbatim(f"{name}.java")
        yield name, source.replace("package checked;", f"package {package};")
    yield scope.facade, page("functions.java", methods=methods.values())
    yield "package-info", page("package-info.java", raw_only=raw_only)
    yield "Queries", page("Queries.java", queries=queries_view(scope))
    errors = errors_view(scope)
    yield "Failures", page("Failures.java", errors=errors)
    yield scope.error, page("exception.java", errors=errors)
    for category in errors.categories:
        yield category.name, page("category.java", category=category)
    for handle in roles.handles.values():
        view = handle_view(handle, methods, scope)
        yield view.name, page("handle.java", handle=view)
    for enum in scope.enums:
        view = enum_view(enum, scope)
        yield view.name, page("enum.java", enum=view)
    for record in scope.records:
        view = record_view(record, scope)
        yield view.name, page("record.java", record=view)
    for method in methods.values():
        if method.entry:
            yield method.entry.interface, page("callback.java", entry=method.entry)


def queries_view(scope: Scope) -> View:
    roles, members = scope.roles, scope.names.members
    return View(
        questions=[query_view(each, scope) for each in roles.queries],
        doubles=[f"{scope.raw}.{members[each.name]}" for each in roles.double_types],
        encodings=[
            (f"{scope.raw}.{members[each.enumerator.name]}", each.encoding.upper())
            for each in roles.data_types
            if each.encoding
        ],
    )


def errors_view(scope: Scope) -> View:
    statuses = scope.roles.statuses
    spans = zip(scope.category_errors, statuses.categories, strict=True)
    return View(
        status=scope.classes[statuses.type],
        last_error=statuses.last_error and scope.function(statuses.last_error.name),
        categories=[
            View(name=name, first=first, last=last) for name, (_, first, last) in spans
        ],
    )


def block(lines: str | list[str], depth: int) -> str:
    """Lines for a place in a template that is `depth` levels in."""
    text = lines if isinstance(lines, str) else "\n".join(lines)
    margin = "\n" + "    " * depth
    return text.replace("\n", margin).replace(f"{margin}\n", "\n\n")
