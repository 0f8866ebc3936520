"""Java: a JavaCPP preset with its Maven project, or a preset for JavaCPP's own."""

from cudnngen.targets.bindings import Bindings, Project


def render(bindings: Bindings) -> Project:
    from cudnngen.targets.java import project

    return project.render(bindings)
