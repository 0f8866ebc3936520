"""The C++ constructors that give a new Java struct its default values."""

import struct

from cudnngen import ir
from cudnngen.targets.api_queries import DefaultValue, default_values
from cudnngen.targets.java.names import cpp_name


def constructors(api: ir.Api) -> dict[str, list[DefaultValue]]:
    records = api.records if api.language == "c++" else []
    return {cpp_name(each.name): default_values(api, each) for each in records}


def cpp_value(api: ir.Api, default: DefaultValue) -> str:
    """A number is written as its bits, which is exact for infinities and NaN too."""
    type_, value = default.type, default.value
    if isinstance(value, bytes):
        text = (chr(b) if chr(b).isalnum() and b < 128 else f"\\{b:03o}" for b in value)
        return f'+"{"".join(text)}"'
    size, resolved = api.size_of(type_), api.resolve(type_)
    if isinstance(resolved, ir.Primitive) and resolved.is_float:
        value = int.from_bytes(struct.pack(">f" if size == 4 else ">d", value))
    return f"uint{8 * size}_t({int(value) % (1 << 8 * size)}u)"
