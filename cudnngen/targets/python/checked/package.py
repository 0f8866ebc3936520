"""The files of the checked package."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cudnngen import ir
from cudnngen.plans import queries
from cudnngen.plans.steps import Ask, OwnBuffer
from cudnngen.roles import HandleType, Memory, Name, Query, RawOnly
from cudnngen.roles.signature import is_void
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.layout import Code, call, wrap
from cudnngen.targets.naming import escape_names
from cudnngen.targets.python import syntax
from cudnngen.targets.python.checked.python_speller import Function
from cudnngen.targets.python.checked.scope import Scope, query_name
from cudnngen.targets.python.docstrings import quoted
from cudnngen.targets.python.module import deprecation
from cudnngen.targets.python.names import KEYWORDS
from cudnngen.templating import Templates


class Class(NamedTuple):
    name: str
    handle: HandleType
    deprecation: str | None
    create: Function | None
    methods: list[Function]
    # How to ask about the memory that it describes.
    size: Query | None
    data_type: Query | None


def with_checked_layer(project: Project, bindings: Bindings, package: str) -> Project:
    checked = bindings.checked
    if checked is None:
        return project
    scope = Scope(checked)
    functions = {plan.call.name: Function(plan, scope) for plan in checked.plans}
    roles = checked.roles
    classes = [class_of(each, functions, scope) for each in roles.handles.values()]
    # Classes call these, so they share a module.
    own = [each for kind in classes for each in (kind.create, *kind.methods) if each]
    allocate = roles.buffer and functions[roles.calls[roles.buffer.allocate.name].name]
    own += [allocate] if allocate else []
    topics = defaultdict(list)
    for each in functions.values():
        if each not in own:
            topics[checked.topic_of(each.call) or "general"].append(each)
    modules = escape_names(sorted(topics), KEYWORDS)
    exports = {
        "_errors": [scope.error, *scope.errors],
        "_handles": [*scope.classes.values(), *public_names(own)],
        "_memory": ["DeviceMemory"],
        **{f"_functions.{modules[e]}": public_names(topics[e]) for e in modules},
    }
    if roles.buffer:
        exports["_handles"].append("DeviceBuffer")
    templates = Templates(
        "python/checked",
        listed=syntax.STYLE.listed,
        raw=lambda item: scope.raw_in_class[item.name],
        string_literal=syntax.string_literal,
        query_name=query_name,
        query_arguments=spelled_arguments,
    )
    page = partial(
        templates.render, scope=scope, roles=roles, raw=scope.raw, package=package
    )
    asked = [*roles.queries, *(e.handle.stream for e in classes if e.handle.stream)]
    front_page = front_page_of(bindings, package, scope)
    files = {e.name: templates.verbatim(e.name) for e in templates.folder.glob("_*.py")}
    files |= {
        "__init__.py": page("__init__.py", exports=exports, docstring=front_page),
        "_errors.py": page("_errors.py"),
        "_library.py": page("_library.py"),
        "_handles.py": page(
            "_handles.py",
            classes=classes,
            functions=own,
            allocate=allocate,
            queries=asked,
        ),
        "_functions/__init__.py": "",
    }
    for topic, module in modules.items():
        held = topics[topic]
        files[f"_functions/{module}.py"] = page(
            "topic.py", topic=topic, functions=held, imported=imported(held, scope)
        )
    added = {f"{package}/checked/{name}": files[name] for name in sorted(files)}
    return replace(project, files={**project.files, **added}, notes=checked.notes())


def public_names(functions: list[Function]) -> list[str]:
    return [name for each in functions for name in (each.tuple, each.name) if name]


def imported(functions: list[Function], scope: Scope) -> str:
    """The statement that imports the classes and the queries that these use."""
    given = (each.role for function in functions for each in function.call.arguments)
    taken = (step for function in functions for step in function.plan.steps)
    names = {scope.classes[e] for each in given if (e := getattr(each, "handle", None))}
    names |= {query_name(each.query) for each in taken if isinstance(each, Ask)}
    planned = (step for function in functions for step in function.plan.steps)
    names |= {"DeviceBuffer" for each in planned if isinstance(each, OwnBuffer)}
    line = f"from .._handles import {', '.join(sorted(names))}"
    if len(line) <= syntax.WIDTH:
        return line if names else ""
    return syntax.STYLE.listed("from .._handles import (", sorted(names), ")")


def front_page_of(bindings: Bindings, package: str, scope: Scope) -> str:
    title = f"{bindings.library.title} {bindings.library.version}".strip()
    text = (
        f"{title} without status checks, out-pointers or leaks.\n\n"
        f"A failure raises `{scope.error}`, outputs are returned, "
        "and handles close themselves.\n"
        f"Enums, structs and constants are those of `{package}`."
    )
    if scope.roles.raw_only:
        text += f"\n\nThese functions are only in `{package}`:\n\n"
        text += "\n".join(map(bullet, scope.roles.raw_only))
    return quoted(text, 0)


def bullet(raw_only: RawOnly) -> str:
    text = f"- `{raw_only.function.name}`: {raw_only.reason}."
    return "\n".join(wrap(text, syntax.WIDTH, "  "))


def class_of(
    handle: HandleType, functions: dict[Name, Function], scope: Scope
) -> Class:
    roles = scope.roles
    given = (each.role for call in roles.calls.values() for each in call.arguments)
    memories = [each for each in given if isinstance(each, Memory)]
    sizes = (each.extent.query for each in memories if each.extent)
    types = (each.data_type.query for each in memories if each.data_type)
    create = roles.constructor(handle)
    return Class(
        scope.classes[handle.typedef],
        handle,
        deprecation(scope.api.by_name[handle.typedef]),
        functions[create.name] if create else None,
        [functions[each.name] for each in roles.methods(handle.typedef)],
        next((each for each in sizes if each.handle == handle.typedef), None),
        next((each for each in types if each.handle == handle.typedef), None),
    )


def spelled_arguments(query: Query, scope: Scope) -> list[Code]:
    def spelled(argument: queries.QueryArgument) -> Code:
        match argument:
            case queries.Descriptor(handle=handle):
                return call("_pointer", "descriptor", scope.classes[handle], "name")
            case queries.Answer():
                return "answer"
            case queries.Ignored(type=ir.Pointer(to=target)):
                element = "_c.c_uint64" if is_void(target) else scope.ctype(target)
                return f"_values.room({element})"
            case ir.Enumerator():
                return scope.raw[argument.name]
        return str(argument)

    return list(map(spelled, queries.query_arguments(query, scope.api)))
