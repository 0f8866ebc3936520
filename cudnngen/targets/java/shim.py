"""What a preset from C++ adds: constructors that set default values."""

import struct
from collections.abc import Iterator

from cudnngen import ir
from cudnngen.targets.java.names import cpp_name


def constructors(api: ir.Api) -> Iterator[tuple[str, list[tuple[str, int, str]]]]:
    """Each struct, with the member, the offset and the C++ value of each default."""
    for record in api.records if api.language == "c++" else ():
        places = [api.place_of(record, each.path) for each in record.defaults]
        yield cpp_name(record.name), [
            (default.member, offset, cpp_value(api, type_, default.value))
            for default, (type_, offset) in zip(record.defaults, places, strict=True)
        ]


def cpp_value(api: ir.Api, type_: ir.Type, value: int | float | bytes) -> str:
    """A number is written as its bits, which is exact for infinities and NaN too."""
    if isinstance(value, bytes):
        text = (chr(b) if chr(b).isalnum() and b < 128 else f"\\{b:03o}" for b in value)
        return f'+"{"".join(text)}"'
    size, resolved = api.size_of(type_), api.resolve(type_)
    if isinstance(resolved, ir.Primitive) and resolved.is_float:
        value = int.from_bytes(struct.pack(">f" if size == 4 else ">d", value))
    return f"uint{8 * size}_t({int(value) % (1 << 8 * size)}u)"
