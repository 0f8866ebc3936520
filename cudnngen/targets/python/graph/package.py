"""The files of the graph package."""

from dataclasses import replace
from functools import partial

from cudnngen.graph.recipes import find_recipes
from cudnngen.graph.schema import find_schema
from cudnngen.graph.terms import find_terms
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.python import syntax
from cudnngen.targets.python.checked.scope import Scope
from cudnngen.targets.python.docstrings import quoted
from cudnngen.targets.python.graph.names import argument_name, class_name
from cudnngen.targets.python.graph.python_recipes import PythonMethods, PythonRecipes
from cudnngen.targets.python.graph.typed_descriptors import Descriptors
from cudnngen.templating import Templates

PAGES = ("__init__.py", "_graph.py", "_recipes.py", "_terms.py", "descriptors.py")


def with_graph_layer(project: Project, bindings: Bindings, package: str) -> Project:
    checked = bindings.checked
    terms = checked and find_terms(checked)
    if not (checked and terms and (schema := find_schema(checked))):
        return project
    scope = Scope(checked)
    templates = Templates(
        "python/graph",
        listed=syntax.STYLE.listed,
        raw=lambda item: scope.raw[item.name],
        string_literal=syntax.string_literal,
        unformatted=syntax.unformatted,
        quoted=quoted,
        class_name=class_name,
        argument_name=argument_name,
    )
    layer = Descriptors(schema, scope)
    page = partial(
        templates.render,
        scope=scope,
        terms=terms,
        layer=layer,
        recipes=find_recipes(checked, schema),
        speller=PythonRecipes(scope.raw),
        methods=PythonMethods(scope.raw, layer.value_type("tensor", "data_type")),
    )
    files = {e.name: templates.verbatim(e.name) for e in templates.folder.glob("_*.py")}
    files |= {name: page(name) for name in PAGES}
    added = {f"{package}/graph/{name}": files[name] for name in sorted(files)}
    notes = (*project.notes, *schema.notes)
    return replace(project, files={**project.files, **added}, notes=notes)
