"""The files of the `graph` module."""

from dataclasses import replace
from functools import partial

from cudnngen.graph import tree
from cudnngen.graph.recipes import find_recipes
from cudnngen.graph.schema import Schema
from cudnngen.graph.terms import Terms
from cudnngen.targets.bindings import Project
from cudnngen.targets.layout import indented
from cudnngen.targets.rust.checked.checked_crate import data_type_enums, pattern
from cudnngen.targets.rust.checked.scope import Scope
from cudnngen.targets.rust.crate import templates_for
from cudnngen.targets.rust.formatting import STYLE
from cudnngen.targets.rust.graph.method_features import method_features
from cudnngen.targets.rust.graph.rust_expressions import is_copy
from cudnngen.targets.rust.graph.rust_methods import Method, doc_lines
from cudnngen.targets.rust.graph.rust_recipes import RustRecipes
from cudnngen.targets.rust.graph.typed_descriptors import TypedDescriptors

RENDERED = ("backend", "descriptors", "methods", "recipes/mod", "tags")
VERBATIM = (
    "builder", "engines", "lists", "lowering", "memory", "mod", "node", "plan",
    "signature", "tensor", "values",
)  # fmt: skip


def with_graph_layer(
    project: Project, scope: Scope, schema: Schema, terms: Terms
) -> Project:
    recipes = find_recipes(scope.checked, schema)
    speller, typed = RustRecipes(scope, recipes), TypedDescriptors(schema, scope)
    topics: dict[str, list[tree.Function]] = {}
    for function in recipes.functions:
        topics.setdefault(function.topic, []).append(function)

    features = method_features(recipes, scope.names.features)
    templates = templates_for(scope.names, "rust/graph")
    templates.environment.tests["copy"] = is_copy
    templates.environment.filters.update(
        doc=lambda text, indent: indented("\n".join(doc_lines(text)), indent),
        laid_out=STYLE.lay_out,
        pattern=pattern,
    )
    render = partial(
        templates.render,
        scope=scope,
        api=scope.api,
        roles=scope.roles,
        names=scope.names,
        data_type=data_type_enums(scope)[0].name,
        schema=schema,
        terms=terms,
        recipes=recipes,
        speller=speller,
        topics=sorted(topics),
        methods=[
            Method(each, speller, features.get(each.name)) for each in recipes.methods
        ],
        descriptors=typed.all,
        alternatives=typed.alternatives,
    )
    files = {each: templates.verbatim(f"{each}.rs") for each in VERBATIM}
    files |= {each: render(f"{each}.rs") for each in RENDERED}
    for topic, functions in topics.items():
        files[f"recipes/{topic}"] = render("recipes/topic.rs", functions=functions)
    added = {f"checked/src/graph/{name}.rs": text for name, text in files.items()}
    notes = (*project.notes, *schema.notes)
    return replace(project, files={**project.files, **added}, notes=notes)
