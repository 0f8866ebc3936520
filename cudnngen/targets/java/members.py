"""Variables and initialiser macros, which Java reaches through methods."""

from collections.abc import Iterator

from cudnngen import ir
from cudnngen.targets.api_queries import address_of, callables, stores


def methods(api: ir.Api) -> list[ir.Function]:
    """All that JavaCPP sees as functions. A variable's gives its address."""

    def method(item: ir.Item, returns: ir.Type, label: str | None) -> ir.Function:
        return ir.Function(
            name=item.name,
            doc=item.doc,
            deprecated=item.deprecated,
            returns=returns,
            parameters=(),
            label=label,
        )

    return [
        *callables(api),
        *(method(each, address_of(api, each), each.label) for each in api.variables),
        *(method(each, each.type, None) for each in api.initializers),
    ]


def needs_support(api: ir.Api) -> bool:
    """Whether the forwarders use cudnngen_members.h."""
    has_stored = any(each.stored_fields for each in api.records)
    return bool(has_stored or api.variables or api.initializers)


def statements(api: ir.Api, initializer: ir.Initializer) -> Iterator[str]:
    """The C++ that gives `record`, which is all zeros, the macro's values."""
    for member, start, width, value in stores(api, initializer):
        if isinstance(value, bytes):
            bits = f"reinterpret_cast<std::uintptr_t>({cpp_string(value)})"
        else:
            bits = f"{value % (1 << width)}u"
        yield f"cudnngen::setBits(&record, {start}, {width}, {bits}); // {member}"


def cpp_string(value: bytes) -> str:
    text = (chr(b) if chr(b).isalnum() and b < 128 else f"\\{b:03o}" for b in value)
    return f'"{"".join(text)}"'
