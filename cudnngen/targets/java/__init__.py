"""Java: a JavaCPP preset with its Maven project, or a preset for JavaCPP's own."""

from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.java import project, upstream


def render(bindings: Bindings) -> Project:
    return upstream.render(bindings) if bindings.upstream else project.render(bindings)
