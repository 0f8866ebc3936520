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
    exact = Layers(bindings, Names(bindings))
    clashes = exact.case_clashes
    whole = exact.project(has_portable=bool(clashes))
    if not clashes:
        return whole
    portable = Layers(bindings, Names(bindings, portable=True)).project(
        has_portable=True
    )
    sources = {
        path.replace("src/main/", "src/portable/", 1): text
        for path, text in portable.files.items()
        if path.startswith(("src/main/java/", "src/main/include/"))
    }
    notes = (
        f"the {kind} of {c_name} is {name} where file names ignore case, as on Windows"
        for kind, c_name, name in clashes
    )
    return replace(
        whole, files={**whole.files, **sources}, notes=(*whole.notes, *notes)
    )


class Layers:
    """The raw layer and any above it, under one choice of names."""

    def __init__(self, bindings: Bindings, names: Names) -> None:
        self.bindings, self.names = bindings, names
        javadoc, checked = Javadoc(partial(project.link, names)), bindings.checked
        self.scope = checked and Scope(names, checked, javadoc, bindings)

    @property
    def case_clashes(self) -> list[tuple[str, str, str]]:
        """The kind of class, its type's C name and its portable name."""
        checked = self.scope.case_clashes if self.scope else {}
        return [
            *(("class", *each) for each in self.names.case_clashes.items()),
            *(("checked class", *each) for each in checked.items()),
        ]

    def project(self, *, has_portable: bool) -> Project:
        bindings, scope = self.bindings, self.scope
        raw = project.render(bindings, self.names, has_portable=has_portable)
        if not (scope and (checked := bindings.checked)):
            return raw
        status = checked.roles.statuses.type
        if status not in scope.classes:
            note = f"there is no checked layer: {status} is not 32 bits wide"
            return replace(raw, notes=(*raw.notes, note))
        layered = with_checked_layer(raw, bindings, checked, scope)
        return with_graph_layer(layered, bindings, checked, scope)
