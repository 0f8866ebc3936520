"""The parts of libclang that its Python package leaves out, or makes slow."""

import ctypes
import os
from collections.abc import Iterator
from functools import cache
from typing import Any

from clang import cindex
from clang.cindex import Cursor, SourceLocation, SourceRange, Token, TranslationUnit
from clang.cindex import Type as ClangType

INTEGER_RESULT, FLOAT_RESULT = 1, 2
COMMENT_TOKEN = 4
C_CALLING_CONVENTION = 1


class String(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("flags", ctypes.c_uint))


POINTER, INT, UINT = ctypes.c_void_p, ctypes.c_int, ctypes.c_uint
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "Cursor_Evaluate": (POINTER, Cursor),
    "Cursor_isAnonymousRecordDecl": (UINT, Cursor),
    "Cursor_isFunctionInlined": (UINT, Cursor),
    "EvalResult_dispose": (None, POINTER),
    "EvalResult_getAsDouble": (ctypes.c_double, POINTER),
    "EvalResult_getAsLongLong": (ctypes.c_longlong, POINTER),
    "EvalResult_getAsUnsigned": (ctypes.c_ulonglong, POINTER),
    "EvalResult_getKind": (INT, POINTER),
    "EvalResult_isUnsignedInt": (UINT, POINTER),
    "disposeString": (None, String),
    "getBinaryOperatorKindSpelling": (String, INT),
    "getCString": (ctypes.c_char_p, String),
    "getCursorBinaryOperatorKind": (INT, Cursor),
    "getCursorPlatformAvailability": (INT, Cursor, *[POINTER] * 5, INT),
    "getCursorUnaryOperatorKind": (INT, Cursor),
    "getDiagnosticSpelling": (String, POINTER),
    "getFileName": (String, POINTER),
    "getFunctionTypeCallingConv": (INT, ClangType),
    "getIncludedFile": (POINTER, Cursor),
    "getTokenSpelling": (String, POINTER, Token),
    "getUnaryOperatorKindSpelling": (String, INT),
}


def lenient_value(string: ctypes.c_char_p) -> str | None:
    data = super(ctypes.c_char_p, string).value
    return None if data is None else data.decode(errors="replace")


# cindex raises on text that is not UTF-8, and an unnamed type is spelled with its path.
cindex.c_interop_string.value = property(lenient_value)


@cache
def native(name: str) -> Any:
    returns, *parameters = SIGNATURES[name]
    return ctypes.CFUNCTYPE(returns, *parameters)((f"clang_{name}", cindex.conf.lib))


@cache
def untyped(name: str) -> Any:
    return cindex.conf.lib[f"clang_{name}"]


def raw(string: String) -> bytes:
    data: bytes = native("getCString")(string) or b""
    native("disposeString")(string)
    return data


def text(string: String) -> str:
    """Headers are free to hold bytes that are not UTF-8."""
    return raw(string).decode(errors="replace")


def children(cursor: Cursor) -> list[Cursor]:
    found: list[Cursor] = []

    def visit(child: Cursor, _parent: Cursor, _data: object) -> int:
        child._tu = cursor._tu
        found.append(child)
        return 1

    visitor = cindex.callbacks["cursor_visit"](visit)
    cindex.conf.lib.clang_visitChildren(cursor, visitor, None)
    return found


def position(location: SourceLocation) -> tuple[int, int, int]:
    """A file handle (0 for none), a line and a byte offset, outside of any macro."""
    file, line, offset = POINTER(), UINT(), UINT()
    at = ctypes.byref
    # Without declared parameter types, the call that is made most costs half as much.
    untyped("getInstantiationLocation")(location, at(file), at(line), None, at(offset))
    return file.value or 0, line.value, offset.value


def file_name(handle: int) -> str:
    return os.fsdecode(raw(native("getFileName")(handle)))


def included_file(directive: Cursor) -> str:
    return file_name(native("getIncludedFile")(directive))


def kind_of(node: Cursor | ClangType) -> int:
    """cindex raises on the kinds that it has no name for, such as `_Float16`."""
    kind: int = node._kind_id
    return kind


def evaluate(cursor: Cursor) -> int | float | None:
    """The value of a constant expression, or of a variable initialised with one."""
    result = native("Cursor_Evaluate")(cursor)
    if not result:
        return None
    value: int | float | None = None
    kind = native("EvalResult_getKind")(result)
    if kind == FLOAT_RESULT:
        value = native("EvalResult_getAsDouble")(result)
    elif kind == INTEGER_RESULT and native("EvalResult_isUnsignedInt")(result):
        value = native("EvalResult_getAsUnsigned")(result)
    elif kind == INTEGER_RESULT:
        value = native("EvalResult_getAsLongLong")(result)
    native("EvalResult_dispose")(result)
    return value


def deprecation(cursor: Cursor) -> str | None:
    deprecated, note = INT(), String()
    native("getCursorPlatformAvailability")(
        cursor, ctypes.byref(deprecated), ctypes.byref(note), None, None, None, 0
    )
    message = text(note)
    return " ".join(message.split()) if deprecated.value else None


def operator(cursor: Cursor, arity: str) -> str:
    """The spelling of a "Unary" or "Binary" operator."""
    kind = native(f"getCursor{arity}OperatorKind")(cursor)
    return text(native(f"get{arity}OperatorKindSpelling")(kind))


def token_text(unit: TranslationUnit, token: Token) -> str:
    return text(native("getTokenSpelling")(ctypes.cast(unit.obj, POINTER), token))


def comment_spans(
    unit: TranslationUnit, name: str, size: int
) -> Iterator[tuple[int, int]]:
    """The byte range of each comment in a file, as clang's lexer finds them."""
    lib, file = cindex.conf.lib, unit.get_file(os.fsencode(name))
    ends = (SourceLocation.from_offset(unit, file, offset) for offset in (0, size))
    tokens, count = ctypes.POINTER(Token)(), UINT()
    whole = SourceRange.from_locations(*ends)
    lib.clang_tokenize(unit, whole, ctypes.byref(tokens), ctypes.byref(count))
    # A token's first word is its kind; asking libclang for each would triple the cost.
    stride = ctypes.sizeof(Token)
    words = memoryview(ctypes.string_at(tokens, count.value * stride)).cast("I")
    for index, kind in enumerate(words[:: stride // words.itemsize]):
        if kind == COMMENT_TOKEN:
            extent = lib.clang_getTokenExtent(unit, tokens[index])
            yield position(extent.start)[2], position(extent.end)[2]
    lib.clang_disposeTokens(unit, tokens, count)
