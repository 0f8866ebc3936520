"""The raw crate, with the checked one where the profile has roles."""

from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.rust import crate
from cudnngen.targets.rust.cargo import with_cargo_files
from cudnngen.targets.rust.checked.checked_crate import with_checked_layer


def render(bindings: Bindings) -> Project:
    project = with_checked_layer(crate.render(bindings), bindings)
    return with_cargo_files(project, bindings)
