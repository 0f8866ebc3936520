"""A Rust -sys crate, and a checked crate on top of it where the profile has roles."""

from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.rust import crate

__all__ = ["render"]


def render(bindings: Bindings) -> Project:
    project = crate.render(bindings)
    if "roles" not in bindings.profile.source.values:
        return project
    from cudnngen.targets.rust.checked import with_checked_layer

    return with_checked_layer(project, bindings)
