"""Targets: each is a module whose `render` turns `Bindings` into a `Project`."""

from importlib import import_module

from cudnngen.targets.bindings import Bindings, Dependency, Project

__all__ = ["LANGUAGES", "TARGETS", "Bindings", "Dependency", "Project", "render"]

LANGUAGES = ("rust", "java", "python")
TARGETS = LANGUAGES


def render(target: str, bindings: Bindings) -> Project:
    # Imported on demand, so that a run pays for its own target alone.
    project: Project = import_module(f"{__name__}.{target}").render(bindings)
    return project
