"""The trace target: the C sources of an interposer. See docs/trace.md."""

import json

from cudnngen.ir import Function
from cudnngen.ir.c_syntax import declare
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.c_header import type_definitions
from cudnngen.targets.trace.knowledge import Knowledge
from cudnngen.targets.trace.type_table import Types
from cudnngen.targets.trace.wrappers import Wrapper
from cudnngen.templating import Templates

LINE_WIDTH = 100


def render(bindings: Bindings) -> Project:
    api = bindings.api
    known, types = Knowledge(api, bindings.profile), Types(api)
    wrappers = [Wrapper(each, known, types) for each in wrapped(api.functions)]
    tags = sorted({tag.enumerator.value: types(tag.type) for tag in known.tags}.items())
    templates = Templates("trace", prototype=prototype, quoted=json.dumps, int64=int64)
    context = {
        "library": bindings.library,
        "type_definitions": type_definitions(api),
        "enums": known.declared_enums,
        "functions": api.functions,
        "wrappers": wrappers,
        "types": types.all,
        "tags": tags,
        "hooks": known.hooks,
        "descriptors": known.descriptors.values(),
        "stand_in": known.stand_in,
        "data_types": known.data_types,
        "double_types": known.roles.double_types if known.roles else (),
        "backend": known.backend,
        "missing_status": known.missing_status,
        "last_error": known.last_error,
    }
    rendered = ("Makefile", "traced_api.h", "src/tables.h", "src/wrappers.c")
    files = {name: templates.render(name, **context) for name in rendered}
    if known.hooks.header:
        files[known.hooks.header] = templates.render("hooks.h", **context)
    for path in sorted(templates.folder.glob("src/*.[ch]")):
        files[f"src/{path.name}"] = templates.verbatim(f"src/{path.name}")
    for each in known.descriptors.values():
        if each.source:
            files[f"src/describe_{each.kind}.c"] = each.source
    return Project(files, api.skipped, known.notes)


def wrapped(functions: list[Function]) -> list[Function]:
    """Functions that share a symbol share a wrapper, which takes the first's name."""
    by_symbol: dict[str, Function] = {}
    for each in functions:
        by_symbol.setdefault(each.symbol, each)
    return list(by_symbol.values())


def prototype(function: Function) -> str:
    text = declare(function.signature, function.name)
    if len(text) <= LINE_WIDTH:
        return text
    return text.replace(f"{function.name}(", f"{function.name}(\n    ", 1).replace(
        ", ", ",\n    "
    )


def int64(value: int) -> str:
    """C has no literal for the least value."""
    return "INT64_MIN" if value == -(2**63) else str(value)
