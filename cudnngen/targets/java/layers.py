"""The raw project with the layers above it, or else the preset for `--upstream`."""

from dataclasses import replace
from functools import partial

from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.java import project, upstream
from cudnngen.targets.java.checked.java_package import with_checked_layer
from cudnngen.targets.java.checked.scope import Scope
from cudnngen.targets.java.graph.graph_package import with_graph_layer
from cudnngen.targets.java.javadoc import Javadoc
from cudnngen.targets.java.jvm_limits import supported
from cudnngen.targets.java.names import Names


def render(bindings: Bindings) -> Project:
    if bindings.upstream:
        return upstream.render(bindings)
    bindings = replace(bindings, api=supported(bindings.api))
    names = Names(bindings)
    exact = with_layers(bindings, names)
    if not names.case_clashes:
        return exact
    portable = with_layers(bindings, Names(bindings, portable=True))
    sources = {
        path.replace("src/main/", "src/portable/", 1): text
        for path, text in portable.files.items()
        if path.startswith(("src/main/java/", "src/main/include/"))
    }
    notes = (
        f"the class of {c_name} is {name} where file names ignore case, as on Windows"
        for c_name, name in names.case_clashes.items()
    )
    return replace(
        exact, files={**exact.files, **sources}, notes=(*exact.notes, *notes)
    )


def with_layers(bindings: Bindings, names: Names) -> Project:
    raw = project.render(bindings, names)
    checked = bindings.checked
    if checked is None:
        return raw
    status = checked.roles.statuses.type
    scope = Scope(names, checked, Javadoc(partial(project.link, names)), bindings)
    if status not in scope.classes:
        note = f"there is no checked layer: {status} is not 32 bits wide"
        return replace(raw, notes=(*raw.notes, note))
    layered = with_checked_layer(raw, bindings, checked, scope)
    return with_graph_layer(layered, bindings, checked, scope)
