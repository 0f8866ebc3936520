"""The Python target: a typed ctypes package."""

from dataclasses import replace

from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.python import syntax
from cudnngen.targets.python.checked import with_checked_layer
from cudnngen.targets.python.limits import supported
from cudnngen.targets.python.module import Module
from cudnngen.targets.python.names import package_name
from cudnngen.targets.python.shim import with_cpp_support
from cudnngen.templating import Templates

SUPPORT_FILES = ("_loader.py", "_runtime.py", "_typing.py")


def render(bindings: Bindings) -> Project:
    bindings = replace(bindings, api=supported(bindings.api))
    templates = Templates(
        "python",
        listed=syntax.listed,
        assigned=syntax.assigned,
        unformatted=syntax.unformatted,
        string_literal=syntax.string_literal,
    )
    package = package_name(bindings.api.name)
    context = {
        "bindings": bindings,
        "library": bindings.library,
        "platform": bindings.api.platform,
        "package": package,
        "module": Module(bindings),
    }
    files = {
        "pyproject.toml": templates.render("pyproject.toml", **context),
        "README.md": templates.render("README.md", **context),
        f"{package}/__init__.py": templates.render("__init__.py", **context),
        f"{package}/py.typed": "",
    }
    files |= {f"{package}/{name}": templates.verbatim(name) for name in SUPPORT_FILES}
    project = with_cpp_support(Project(files, bindings.api.skipped), bindings, package)
    return with_checked_layer(project, bindings, package)
