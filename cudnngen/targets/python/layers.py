"""The raw package, with the checked and graph layers that the profile allows."""

from dataclasses import replace
from functools import partial

from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.packages import documents, toml_string
from cudnngen.targets.python import syntax
from cudnngen.targets.python.checked.package import with_checked_layer
from cudnngen.targets.python.ctypes_limits import supported
from cudnngen.targets.python.docstrings import docstring
from cudnngen.targets.python.extras import extras
from cudnngen.targets.python.graph.package import with_graph_layer
from cudnngen.targets.python.members import is_over_aligned
from cudnngen.targets.python.module import Module, deprecation
from cudnngen.targets.python.names import package_name
from cudnngen.targets.python.shared_handles import with_shared_handles
from cudnngen.templating import Templates

LOADER_MODULES = ("", "_facts", "_parts", "_places", "_search", "_system")
SUPPORT_FILES = (
    *(f"_loader{m}.py" for m in LOADER_MODULES),
    "_runtime.py",
    "_typing.py",
)


def render(bindings: Bindings) -> Project:
    bindings = replace(bindings, api=supported(bindings.api))
    package = package_name(bindings.api.name)
    files = raw_files(with_shared_handles(bindings), package)
    project = Project(files, bindings.api.skipped)
    project = with_checked_layer(project, bindings, package)
    return with_graph_layer(project, bindings, package)


def raw_files(bindings: Bindings, package: str) -> dict[str, str]:
    module = Module(bindings)
    templates = Templates(
        "python",
        name=lambda item: module.names[item.name],
        docstring=docstring,
        deprecation=deprecation,
        listed=syntax.STYLE.listed,
        assigned=syntax.assigned,
        unformatted=syntax.unformatted,
        string_literal=syntax.string_literal,
        toml=toml_string,
        is_over_aligned=is_over_aligned,
    )
    page = partial(
        templates.render,
        api=bindings.api,
        bindings=bindings,
        library=bindings.library,
        package=package,
        module=module,
        extras=extras(bindings),
    )
    files = {
        "pyproject.toml": page("pyproject.toml"),
        "README.md": page("README.md"),
        f"{package}/__init__.py": page("__init__.py"),
        f"{package}/_releases.py": page("_releases.py"),
        f"{package}/py.typed": "",
    }
    files |= documents(bindings, partial(page, "README.md"))
    files |= {f"{package}/{name}": templates.verbatim(name) for name in SUPPORT_FILES}
    for name in module.rare.modules:
        files[f"{package}/{name}.py"] = templates.verbatim(f"{name}.py")
    if bindings.api.language == "c++":
        files[f"{package}/_cpp.py"] = templates.verbatim("shim/_cpp.py")
    if bindings.library.bundled:
        files["setup.py"] = page("shim/setup.py")
        files["MANIFEST.in"] = templates.verbatim("shim/MANIFEST.in")
    return files
