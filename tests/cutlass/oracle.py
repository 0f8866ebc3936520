"""What g++ makes of a new C++ object, member by member."""

import struct

from cudnngen import ir
from tests.support import require, run

PROGRAM = """
#include <{header}>
#include <cstdio>
#include <cstring>
#include <new>

template <class T> void dump(char const *name) {{
  alignas(T) static unsigned char bytes[sizeof(T)];
  new (bytes) T();
  std::printf("%s ", name);
  for (unsigned char byte : bytes) std::printf("%02x", byte);
  std::printf("\\n");
}}

int main() {{ {calls} }}
"""


def new_objects(loaded, spellings, folder):
    """The bytes of `T()`, made in zeroed memory, for each C name and C++ spelling."""
    require("c++")
    header = loaded.original
    calls = "".join(f'dump<{cpp}>("{name}");' for name, cpp in spellings.items())
    source = folder / "objects.cpp"
    source.write_text(PROGRAM.format(header=header.path, calls=calls))
    includes = [f"-I{each}" for each in header.include_folders]
    run("c++", "-std=c++17", "-w", *includes, source, "-o", folder / "objects")
    lines = (line.split() for line in run(folder / "objects").stdout.splitlines())
    return {name: bytes.fromhex(digits) for name, digits in lines}


def leaves(api, type_, path=()):
    """The path of each number and pointer within a type."""
    match api.definition(type_) or api.resolve(type_):
        case ir.Record(fields=fields):
            for each in fields:
                if not each.name.startswith("padding_"):
                    yield from leaves(api, each.type, (*path, each.name))
        case ir.Array(of=element, length=length):
            for index in range(length):
                yield from leaves(api, element, (*path, index))
        case _:
            yield path


def assert_same_defaults(api, record, expected, found):
    """Of a string, whose address differs, only whether there is one."""
    assert len(found) == len(expected) == record.size
    for path in leaves(api, ir.Named(record.name)):
        type_, offset = api.place_of(record, path)
        pair = [
            each[offset : offset + api.size_of(type_)] for each in (expected, found)
        ]
        if isinstance(api.resolve(type_), ir.Pointer):
            pair = [struct.unpack("P", each) != (0,) for each in pair]
        assert pair[0] == pair[1], f"{record.name}: {path}"
