"""The files of the tracer's project."""

import json

from cudnngen.ir import Function
from cudnngen.ir.c_syntax import declare
from cudnngen.targets.api_queries import without_variadics
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.c_header import type_definitions
from cudnngen.targets.layout import Style, call
from cudnngen.targets.trace.traced_library import TracedLibrary
from cudnngen.targets.trace.type_table import Types
from cudnngen.targets.trace.wrappers import Wrapper
from cudnngen.templating import Templates

LINE_WIDTH = 100


def render(bindings: Bindings) -> Project:
    api = without_variadics(bindings.api, "C cannot pass variable arguments on")
    known, types = TracedLibrary(api, bindings.profile), Types(api)
    wrappers = [Wrapper(each, known, types) for each in wrapped(api.functions)]
    tags = {tag.enumerator.value: types.row(tag.type).symbol for tag in known.tags}
    templates = Templates("trace", prototype=prototype, quoted=json.dumps, int64=int64)
    context = {
        "library": bindings.library,
        "known": known,
        "type_definitions": type_definitions(api),
        "wrappers": wrappers,
        "types": types.rows.values(),
        "tags": sorted(tags.items()),
    }
    rendered = ("Makefile", "traced_api.h", "src/tables.h", "src/wrappers.c")
    files = {name: templates.render(name, **context) for name in rendered}
    if known.hook_names.header:
        files[known.hook_names.header] = templates.render("hooks.h", **context)
    for path in sorted(templates.folder.glob("src/*.[ch]")):
        files[f"src/{path.name}"] = path.read_text("utf-8")
    for each in known.descriptors.values():
        if each.source:
            files[f"src/describe_{each.kind}.c"] = each.source
    if known.engine_source:
        files["src/engines.c"] = known.engine_source
    return Project(files, api.skipped, known.notes)


def wrapped(functions: list[Function]) -> list[Function]:
    """Functions that share a symbol share a wrapper, which takes the first's name."""
    by_symbol: dict[str, Function] = {}
    for each in functions:
        by_symbol.setdefault(each.symbol, each)
    return list(by_symbol.values())


def prototype(function: Function) -> str:
    parameters = [declare(each.type, each.name) for each in function.parameters]
    result_width = len(declare(function.returns, function.name)) - len(function.name)
    style = Style(LINE_WIDTH - result_width, hanging=True)
    declarator = style.lay_out(call(function.name, *parameters or ["void"]))
    return declare(function.returns, declarator)


def int64(value: int) -> str:
    """C has no literal for the least value."""
    return "INT64_MIN" if value == -(2**63) else str(value)
