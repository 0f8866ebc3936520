"""Targets: each is a module whose `render` turns `Bindings` into a `Project`."""

from collections.abc import Iterable
from importlib import import_module

from cudnngen.targets.bindings import Bindings, Dependency, Project

__all__ = [
    "LANGUAGES",
    "TARGETS",
    "Bindings",
    "Dependency",
    "Project",
    "preload",
    "render",
]

LANGUAGES = ("rust", "java", "python")
TARGETS = (*LANGUAGES, "trace")


def preload(targets: Iterable[str]) -> None:
    """Import what these will need, which takes about as long as a parse does."""
    for target in targets:
        import_module(f"{__name__}.{target}")


def render(target: str, bindings: Bindings) -> Project:
    # Imported on demand, so that a run pays for its own target alone.
    project: Project = import_module(f"{__name__}.{target}").render(bindings)
    return project
