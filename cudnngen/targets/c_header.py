"""The types of an `Api` as a header, for generated C or C++ to compile against.

It needs none of the original files, and holds none of their comments. Names are not
escaped, so a caller that compiles it as C++ must first rename any C++ keywords.
"""

from collections.abc import Iterator

from cudnngen import ir
from cudnngen.ir.c_syntax import declare

PRELUDE = """\
#include <assert.h>
#include <limits.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
"""
SIGNED_SIZE = """\
#ifdef _MSC_VER
typedef ptrdiff_t ssize_t;
#else
#include <sys/types.h>
#endif
"""
ALIGNED = """\
#ifdef _MSC_VER
#define CUDNNGEN_ALIGNED(bytes) __declspec(align(bytes))
#else
#define CUDNNGEN_ALIGNED(bytes) __attribute__((aligned(bytes)))
#endif
"""


def type_definitions(api: ir.Api) -> str:
    """Includes, every type, and assertions of each layout: valid C11 and C++11.

    An enum becomes a typedef of its integer type, so that it may hold any value.
    """
    tags = [
        f"typedef {keyword(each)} {each.name} {each.name};\n"
        for each in api.types
        if isinstance(each, ir.Opaque | ir.Record)
    ]
    definitions = [definition(api, each) for each in api.types]
    parts = [*prelude(api), "".join(tags), "".join(definitions), layout_checks(api)]
    return "\n".join(filter(None, parts))


def prelude(api: ir.Api) -> Iterator[str]:
    yield PRELUDE
    written = (type_ for each in api.declarations for type_ in ir.types_in(each))
    nodes = (node for type_ in written for node in ir.walk(type_))
    if any(isinstance(node, ir.Primitive) and node.name == "ssize_t" for node in nodes):
        yield SIGNED_SIZE
    if any(map(needs_alignment, api.records)):
        yield ALIGNED


def keyword(declaration: ir.Opaque | ir.Record) -> str:
    return (
        "union"
        if isinstance(declaration, ir.Record) and declaration.union
        else "struct"
    )


def needs_alignment(record: ir.Record) -> bool:
    return record.aligned or not record.fields


def definition(
    api: ir.Api, declaration: ir.Enum | ir.Opaque | ir.Record | ir.Typedef
) -> str:
    match declaration:
        case ir.Enum(underlying=type_) | ir.Typedef(type=type_):
            return f"typedef {declare(type_, declaration.name)};\n"
        case ir.Record():
            lines = record_lines(api, declaration, declaration.name, outer_pack=None)
            return "".join(f"{line}\n" for line in lines)
    return ""


def record_lines(
    api: ir.Api, record: ir.Record, tag: str, outer_pack: int | None
) -> Iterator[str]:
    repacked = record.pack != outer_pack
    if repacked:
        yield "#pragma pack(push)"
        yield f"#pragma pack({record.pack or ''})"
    alignment = f"CUDNNGEN_ALIGNED({record.align})" if needs_alignment(record) else ""
    yield " ".join(filter(None, [keyword(record), alignment, tag, "{"]))
    for member in record.fields:
        if inner := anonymous_record(api, member):
            yield from (f"    {x}" for x in record_lines(api, inner, "", record.pack))
        else:
            yield f"    {declare(member.type, member.name)};"
    if not record.fields:
        yield f"    unsigned char storage[{record.size}];"
    if api.language == "c++" and tag:  # The caller defines this constructor.
        yield from ("#ifdef __cplusplus", f"    {tag}();", "#endif")
    yield "};"
    if repacked:
        yield "#pragma pack(pop)"


def anonymous_record(api: ir.Api, member: ir.Field) -> ir.Record | None:
    """The record whose members C reaches directly, if the field is one."""
    inner = api.definition(member.type) if member.anonymous else None
    return inner if isinstance(inner, ir.Record) and inner.fields else None


def reachable_fields(api: ir.Api, record: ir.Record) -> Iterator[tuple[ir.Field, int]]:
    """Each field that C can name in a record, with its offset there."""
    for member in record.fields:
        if inner := anonymous_record(api, member):
            for nested, offset in reachable_fields(api, inner):
                yield nested, member.offset + offset
        else:
            yield member, member.offset


def layout_checks(api: ir.Api) -> str:
    """They apply only where pointers and `long` have the sizes that the IR assumed."""
    checks = [
        f'static_assert({fact}, "the layout of {record.name}");\n'
        for record in api.records
        for fact in layout_facts(api, record)
    ]
    if not checks:
        return ""
    pointer, long = api.platform.pointer_size, api.platform.long_size
    model = f"UINTPTR_MAX >> {8 * pointer - 1} == 1 && ULONG_MAX >> {8 * long - 1} == 1"
    return f"#if {model}\n{''.join(checks)}#endif\n"


def layout_facts(api: ir.Api, record: ir.Record) -> Iterator[str]:
    yield f"sizeof({record.name}) == {record.size}"
    yield f"alignof({record.name}) == {record.align}"
    for member, offset in reachable_fields(api, record):
        yield f"offsetof({record.name}, {member.name}) == {offset}"
