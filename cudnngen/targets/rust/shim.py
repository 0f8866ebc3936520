"""What a crate from C++ adds: default values, and a build of its shim."""

from collections.abc import Iterator, Mapping

from cudnngen import ir
from cudnngen.targets.rust import const_expressions
from cudnngen.targets.rust.names import Names
from cudnngen.templating import Templates


def defaults(names: Names, record: ir.Record) -> Iterator[tuple[str, str]]:
    """Each as a place within the struct, such as `.shape.m`, and its value."""
    api = names.api
    for default in record.defaults:
        place = ""
        for depth, step in enumerate(default.path):
            holder = api.definition(api.place_of(record, default.path[:depth])[0])
            if isinstance(holder, ir.Record) and isinstance(step, str):
                place += f".{names.fields(holder)[step]}"
            else:
                place += f"[{step}]"
        type_, _ = api.place_of(record, default.path)
        constant = ir.Constant(name="", type=type_, value=default.value)
        _, value = const_expressions.constant(names, constant)
        yield place, f"{value}.as_ptr()" if isinstance(default.value, bytes) else value


def with_shim_build(files: Mapping[str, str]) -> dict[str, str]:
    """A shim is built, where any other library is looked for."""
    kept = {path: text for path, text in files.items() if path != "src/loader/link.rs"}
    return kept | {"build.rs": Templates("rust/shim").verbatim("build.rs")}
