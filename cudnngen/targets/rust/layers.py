"""The raw crate, and the checked one with its graphs if the profile has them."""

from cudnngen.graph.schema import find_schema
from cudnngen.graph.terms import find_terms
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.rust import crate
from cudnngen.targets.rust.cargo import with_cargo_files
from cudnngen.targets.rust.checked.checked_crate import (
    checked_scope,
    with_checked_layer,
)
from cudnngen.targets.rust.graph.graph_module import with_graph_layer


def render(bindings: Bindings) -> Project:
    project = crate.render(bindings)
    if scope := checked_scope(project, bindings):
        schema, terms = find_schema(scope.checked), find_terms(scope.checked)
        project = with_checked_layer(project, bindings, scope, bool(schema and terms))
        if schema and terms:
            project = with_graph_layer(project, scope, schema, terms)
    return with_cargo_files(project, bindings)
