"""The files of the graph package."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from cudnngen.graph import tree
from cudnngen.graph.recipes import find_recipes
from cudnngen.graph.schema import Schema, find_schema
from cudnngen.graph.terms import Terms, find_terms
from cudnngen.ir import Named
from cudnngen.plans import CheckedApi
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.java.checked.java_package import block
from cudnngen.targets.java.checked.scope import STYLE, Scope
from cudnngen.targets.java.graph.graph_methods import GraphMethods, comment
from cudnngen.targets.java.graph.recipe_speller import JavaRecipeSpeller, recipes_class
from cudnngen.targets.java.graph.typed_descriptors import TypedDescriptors
from cudnngen.targets.java.javadoc import escape
from cudnngen.targets.java.project import packaged
from cudnngen.targets.java.reserved import words
from cudnngen.templating import Templates

RUN_TIME = words("""
    BuildOptions Context Device Draft Driver Engines Launcher Lists Lowering Node
    Operand Plan Scalar Signature Tensor Timing
""")
DESCRIPTOR_SUPPORT = words("Descriptor Operation Settings")
# The kinds and attributes that those classes use, as constants of Backend.java.
BACKEND_NAMES: Mapping[str, str] = {
    "tensor": "unique_id data_type dimensions strides byte_alignment is_virtual"
    " is_by_value",
    "operation_graph": "operations handle",
    "device_properties": "device_id json",
    "engine_heuristics": "operation_graph mode device results",
    "engine": "numerical_notes",
    "engine_config": "engine",
    "execution_plan": "engine_config handle device json workspace_size",
}


def with_graph_layer(
    project: Project, bindings: Bindings, checked: CheckedApi, scope: Scope
) -> Project:
    schema, terms = find_schema(checked), find_terms(checked)
    if schema is None or terms is None:
        return project
    package = GraphPackage(bindings, scope, schema)
    recipes = find_recipes(checked, schema)
    folder = f"src/main/java/{scope.names.package.folder}/graph"
    sources = (
        *package.run_time(terms),
        *package.descriptors(terms),
        *package.graph(recipes),
    )
    added = {f"{folder}/{name}.java": text for name, text in sources}
    notes = (*project.notes, *schema.notes)
    return replace(project, files={**project.files, **added}, notes=notes)


class GraphPackage:
    """Each public method gives the names and the texts of some classes."""

    def __init__(self, bindings: Bindings, scope: Scope, schema: Schema) -> None:
        self.scope, self.schema, self.root = scope, schema, scope.names.package.name
        self.speller = JavaRecipeSpeller(scope)
        self.templates = Templates(
            "java/graph",
            listed=STYLE.listed,
            block=block,
            comment=comment,
            member=lambda item: scope.function(item.name),
            constant=self.speller.enumerator,
            raw_class=scope.raw_class,
            declaration=self.speller.declaration,
            is_optional=lambda field: isinstance(field.type, tree.OptionalType),
        )
        self.page = partial(
            self.templates.render,
            root=self.root,
            memory_import=scope.memory_import,
            package=f"{self.root}.graph",
            title=escape(bindings.library.title),
        )

    def run_time(self, terms: Terms) -> Iterator[tuple[str, str]]:
        scope, roles = self.scope, self.scope.roles
        assert roles.attributes is not None
        for name in sorted(RUN_TIME):
            yield name, self.plain_source(name, f"{self.root}.graph")
        yield "package-info", self.page("package-info.java")
        enums = (each.type for each in roles.attributes.tags if each.kind == "enum")
        classes = dict.fromkeys(scope.plain(each).java for each in enums)
        yield "Setting", self.page("Setting.java", enum_tags=classes)
        yield "Backend", self.page(
            "Backend.java",
            names=self.backend_names(),
            schema=self.schema,
            terms=terms,
            roles=roles,
            error=scope.error,
            raw=scope.names.package.global_class,
            raw_descriptor=scope.raw_class(Named(roles.attributes.handle)),
        )

    def descriptors(self, terms: Terms) -> Iterator[tuple[str, str]]:
        package = f"{self.root}.graph.descriptors"
        page = partial(self.page, package=package)
        for name in (f"descriptors/{each}" for each in sorted(DESCRIPTOR_SUPPORT)):
            yield name, self.plain_source(name, package)
        yield "descriptors/package-info", page("descriptors/package-info.java")
        yield "descriptors/Clashes", page(
            "descriptors/Clashes.java",
            clashes=self.schema.clashes,
            terms=terms,
            error=self.scope.error,
            raw=self.scope.names.package.global_class,
        )
        typed = TypedDescriptors(self.schema, self.scope)
        for kind in map(typed.kind_class, self.schema.kinds.values()):
            yield f"descriptors/{kind.name}", page("descriptors/kind.java", kind=kind)

    def graph(self, recipes: tree.Recipes) -> Iterator[tuple[str, str]]:
        page, methods = self.page, GraphMethods(recipes, self.speller)
        overloads = [form for e in recipes.methods for form in methods.overloads(e)]
        left_out = list(map(escape, recipes.left_out))
        yield "Graph", page("Graph.java", overloads=overloads, left_out=left_out)
        for method in recipes.methods:
            if method.options:
                options = methods.options_class(method)
                yield options.name, page("options.java", options=options)
        page = partial(page, speller=self.speller)
        for record in recipes.records:
            yield record.name.pascal, page("results.java", record=record)
        by_class: dict[str, list[tree.Function]] = {}
        for function in recipes.functions:
            by_class.setdefault(recipes_class(function.topic), []).append(function)
        for name, functions in by_class.items():
            others = sorted(by_class.keys() - {name})
            yield name, page(
                "recipes.java", name=name, functions=functions, others=others
            )

    def plain_source(self, name: str, package: str) -> str:
        """A run-time class, whose file cannot know where the other layers are."""
        source = self.templates.verbatim(f"{name}.java")
        imports = f"import {self.root}.checked.*;\nimport {self.root}.loader.Native;\n"
        imports += self.scope.memory_import
        gap = "" if source.startswith("import") else "\n"
        return packaged(imports + gap + source, package)

    def backend_names(self) -> Iterator[tuple[str, str, str]]:
        """The type, the name and the value of each constant."""
        for name, attributes in BACKEND_NAMES.items():
            kind = self.schema.kind(name)
            value = self.speller.enumerator(kind.enumerator) if kind else "null"
            yield "BackendDescriptorType", name.upper(), value
            for each in attributes.split():
                found = kind and kind.attribute(each)
                value = self.speller.enumerator(found.enumerator) if found else "null"
                yield "BackendAttributeName", f"{name}_{each}".upper(), value
