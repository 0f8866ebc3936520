"""The checked layer of the Python target: the subpackage `checked`."""

from dataclasses import replace
from types import SimpleNamespace as View

from cudnngen.ir import Function
from cudnngen.roles import Callback, find_roles
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.layout import wrap
from cudnngen.targets.python import syntax
from cudnngen.targets.python.checked.classes import class_views
from cudnngen.targets.python.checked.functions import function_view, query_view
from cudnngen.targets.python.checked.scope import Scope, error_name
from cudnngen.templating import Templates


def with_checked_layer(project: Project, bindings: Bindings, package: str) -> Project:
    roles = find_roles(bindings.api, bindings.profile)
    if roles is None:
        return project
    templates = Templates(
        "python/checked", listed=syntax.listed, string_literal=syntax.string_literal
    )
    layer = layer_view(Scope(bindings, roles))
    support = [*layer.support, "_streams", "_dlpack", "_driver"]
    files = {f"{name}.py": templates.verbatim(f"{name}.py") for name in support}
    files["__init__.py"] = templates.render(
        "__init__.py", layer=layer, library=bindings.library, package=package
    )
    added = {f"{package}/checked/{name}": text for name, text in files.items()}
    return replace(project, files={**project.files, **added}, notes=roles.notes)


def layer_view(scope: Scope) -> View:
    roles, statuses = scope.roles, scope.roles.statuses
    calls = roles.calls.values()
    has_callbacks = any(
        isinstance(each.role, Callback) for call in calls for each in call.arguments
    )
    return View(
        support=[
            *["_attributes"] * bool(roles.attributes),
            *["_callbacks"] * has_callbacks,
            *("_memory", "_objects", "_values"),
        ],
        raw_only=[line for each in roles.raw_only for line in bullet(*each)],
        error=scope.error,
        status=scope.raw[statuses.type],
        last_error=statuses.last_error and statuses.last_error.name,
        categories=[
            View(name=error_name(name), first=first, last=last)
            for name, first, last in statuses.categories
        ],
        encodings=[
            f'{scope.raw[each.enumerator.name]}: "{each.encoding}"'
            for each in roles.data_types
            if each.encoding
        ],
        doubles=[scope.raw[each.name] for each in roles.double_types],
        classes=class_views(scope),
        queries=[query_view(each, scope) for each in roles.queries],
        functions=[function_view(each, scope) for each in calls],
    )


def bullet(function: Function, reason: str) -> list[str]:
    """Lines of the module's docstring. A reason may be a user's own text."""
    text = f"`{function.name}`: {reason}.".replace("\\", "\\\\").replace('"', '\\"')
    first, *rest = wrap(" ".join(text.replace("\0", "").split()), syntax.WIDTH - 2)
    return [f"- {first}", *(f"  {line}" for line in rest)]
