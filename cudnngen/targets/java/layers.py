"""The raw project with the layers above it, or else the preset for `--upstream`."""

from dataclasses import replace
from functools import partial

from cudnngen.plans import checked_api
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.java import project, upstream
from cudnngen.targets.java.checked.java_package import with_checked_layer
from cudnngen.targets.java.checked.scope import Scope
from cudnngen.targets.java.graph.graph_package import with_graph_layer
from cudnngen.targets.java.javadoc import Javadoc
from cudnngen.targets.java.names import Names


def render(bindings: Bindings) -> Project:
    if bindings.upstream:
        return upstream.render(bindings)
    raw = project.render(bindings)
    checked = checked_api(bindings.api, bindings.profile)
    if checked is None:
        return raw
    names, status = Names(bindings), checked.roles.statuses.type
    scope = Scope(names, checked, Javadoc(partial(project.link, names)))
    if status not in scope.classes:
        note = f"there is no checked layer: {status} is not 32 bits wide"
        return replace(raw, notes=(*raw.notes, note))
    layered = with_checked_layer(raw, bindings, checked, scope)
    return with_graph_layer(layered, bindings, checked, scope)
