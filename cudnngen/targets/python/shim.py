"""What a package from C++ adds: default values, and a build of its shim."""

from collections.abc import Iterator
from dataclasses import replace

from cudnngen import ir
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.python.ctypes_spelling import ADDRESS, Types
from cudnngen.targets.python.syntax import literal
from cudnngen.templating import Templates


def defaults(types: Types, record: ir.Record) -> Iterator[tuple[str, list[str]]]:
    """Each as the member that it is for, and its offset, type and value."""
    for default in record.defaults:
        type_, offset = types.api.place_of(record, default.path)
        is_pointer = isinstance(types.api.resolve(type_), ir.Pointer)
        is_address = is_pointer and isinstance(default.value, int)
        ctype = ADDRESS if is_address else types.ctype(type_)
        yield default.member, [str(offset), ctype, literal(default.value)]


def host_array(types: Types, parameter: ir.Parameter) -> tuple[str, str] | None:
    """The annotation and ctypes type of a functor's operand, if it is one."""
    type_ = parameter.type
    if types.api.language == "c++" and parameter.array:
        assert isinstance(type_, ir.Pointer)
        maker = "_cpp.values_in" if type_.to.const else "_cpp.values_out"
        annotation = f"{types.accepted(type_)} | _cpp.Memory"
        return annotation, f"{maker}({types.ctype(type_.to)})"
    return None


def with_cpp_support(project: Project, bindings: Bindings, package: str) -> Project:
    if bindings.api.language != "c++":
        return project
    templates = Templates("python/shim")
    files = {f"{package}/_cpp.py": templates.verbatim("_cpp.py")}
    if bindings.library.bundled:
        context = {"library": bindings.library, "package": package}
        files["setup.py"] = templates.render("setup.py", **context)
        files["MANIFEST.in"] = templates.verbatim("MANIFEST.in")
    return replace(project, files={**project.files, **files})
