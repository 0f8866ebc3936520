"""The raw project with its checked layer, or else the preset for `--upstream`."""

from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.java import project, upstream
from cudnngen.targets.java.checked.java_package import with_checked_layer


def render(bindings: Bindings) -> Project:
    if bindings.upstream:
        return upstream.render(bindings)
    return with_checked_layer(project.render(bindings), bindings)
