"""Variables at the top of a header: constants, and those that the library exports."""

from clang.cindex import Cursor, LinkageKind

from cudnngen import ir
from cudnngen.parse import clang_types, evaluation, libclang
from cudnngen.parse.items import Unsupported, checked_name
from cudnngen.parse.macros import VARIES, read_constant
from cudnngen.parse.probes import Probes
from cudnngen.parse.type_reader import Reader


def read_variable(
    reader: Reader, probes: Probes, cursor: Cursor, label: str | None
) -> ir.Constant | ir.Variable:
    name, item = checked_name(cursor.spelling), reader.catalog.item(cursor)
    is_const = clang_types.is_const(cursor.type.get_canonical())
    if is_const and (expression := evaluation.initializer(cursor)) is not None:
        if builtin := probes.expansions.varying_in(cursor):
            raise Unsupported(VARIES.format(builtin))
        return read_constant(reader, name, expression, item)
    if cursor.linkage != LinkageKind.EXTERNAL:
        raise Unsupported("it is static, so no library exports it")
    if libclang.native("getCursorTLSKind")(cursor):
        raise Unsupported("it is thread-local, so it has no one address")
    type_ = reader.type(cursor.type, f"{name}_type", cursor)
    return ir.Variable(name=name, type=type_, label=label, **item)
