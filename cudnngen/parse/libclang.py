"""The parts of libclang that its Python package leaves out, or makes slow."""

import ctypes
import os
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from clang import cindex
from clang.cindex import Cursor, CursorKind, SourceLocation, SourceRange, Token
from clang.cindex import Type as ClangType

INTEGER_RESULT, FLOAT_RESULT = 1, 2
COMMENT_TOKEN = 4
C_CALLING_CONVENTION = 1
VISIT_SIBLING = 1


class String(ctypes.Structure):
    """libclang's `CXString`. Text that libclang still owns has no `flags`."""

    _fields_ = (("data", ctypes.c_char_p), ("flags", ctypes.c_uint))


POINTER, INT, UINT = ctypes.c_void_p, ctypes.c_int, ctypes.c_uint
# Functions from one cursor or type to another, whose result is never a null cursor.
NEVER_NULL = (
    "getCanonicalCursor",
    "getCanonicalType",
    "getCursorType",
    "getPointeeType",
    "getResultType",
    "getTypeDeclaration",
    "getTypedefDeclUnderlyingType",
)


@cache
def native(name: str, returns: Any = INT) -> Any:
    """A function of libclang. Its arguments are not converted, which halves its cost.

    So pass it only ctypes objects, None, and numbers that fit an `int`.
    """
    function = LIBRARY[f"clang_{name}"]
    function.restype = returns
    return function


# `PyDLL` keeps the interpreter's lock during a call, which makes the call cheaper.
LIBRARY = ctypes.PyDLL(cindex.conf.get_filename())
dispose_string = native("disposeString", None)
get_argument = native("Cursor_getArgument", Cursor)
get_argument_count = native("Cursor_getNumArguments")
get_argument_type = native("getArgType", ClangType)
get_argument_type_count = native("getNumArgTypes")
get_availability = native("getCursorPlatformAvailability")
get_extent = native("getCursorExtent", SourceRange)
get_location = native("getCursorLocation", SourceLocation)
get_position = native("getInstantiationLocation", None)
get_range_end = native("getRangeEnd", SourceLocation)
get_range_start = native("getRangeStart", SourceLocation)
get_spelling = native("getCursorSpelling", String)
has_attributes = native("Cursor_hasAttrs")
visit_children = native("visitChildren")


def raw(string: String) -> bytes:
    data: bytes = string.data or b""
    if string.flags:
        dispose_string(string)
    return data


def text(string: String) -> str:
    """Headers are free to hold bytes that are not UTF-8."""
    return raw(string).decode("utf-8", "replace")


def children(cursor: Cursor) -> list[Cursor]:
    found: list[Cursor] = []
    visit_children(cursor, collect, ctypes.py_object(found))
    return owned(found, cursor)


@ctypes.PYFUNCTYPE(INT, Cursor, Cursor, ctypes.py_object)  # type: ignore[untyped-decorator]
def collect(child: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    found.append(child)
    return VISIT_SIBLING


def arguments(function: Cursor) -> list[Cursor]:
    found = [get_argument(function, i) for i in range(get_argument_count(function))]
    return owned(found, function)


def argument_types(function: ClangType) -> list[ClangType]:
    count = get_argument_type_count(function)
    return owned([get_argument_type(function, i) for i in range(count)], function)


def owned(nodes: list[Any], parent: Cursor | ClangType) -> list[Any]:
    """cindex needs each cursor and type to hold its translation unit."""
    for node in nodes:
        node._tu = parent._tu
    return nodes


# Where libclang writes its answers. Making these costs more than a call does.
FILE, LINE, OFFSET = POINTER(), UINT(), UINT()
POSITION = (ctypes.byref(FILE), ctypes.byref(LINE), None, ctypes.byref(OFFSET))


def position(location: SourceLocation) -> tuple[int, int, int]:
    """A file handle (0 for none), a line and a byte offset, outside of any macro."""
    get_position(location, *POSITION)
    return FILE.value or 0, LINE.value, OFFSET.value


def offsets(extent: SourceRange) -> tuple[int, int]:
    return position(get_range_start(extent))[2], position(get_range_end(extent))[2]


def file_name(handle: int) -> str:
    file = ctypes.cast(handle, POINTER)
    return os.fsdecode(raw(native("getFileName", String)(file)))


def included_file(directive: Cursor) -> int:
    handle: int = native("getIncludedFile", POINTER)(directive)
    return handle


def is_system_file(unit: cindex.TranslationUnit, handle: int) -> bool:
    locate = native("getLocationForOffset", SourceLocation)
    return bool(
        native("Location_isInSystemHeader")(locate(unit.obj, POINTER(handle), 0))
    )


def kind_of(node: Cursor | ClangType) -> int:
    """cindex raises on the kinds that it has no name for, such as `_Float16`."""
    kind: int = node._kind_id
    return kind


def of_kind(cursors: Iterable[Cursor], *kinds: CursorKind) -> list[Cursor]:
    wanted = {kind.value for kind in kinds}
    return [cursor for cursor in cursors if cursor._kind_id in wanted]


def evaluate(cursor: Cursor) -> int | float | None:
    """The value of a constant expression, or of a variable initialised with one."""
    result = POINTER(native("Cursor_Evaluate", POINTER)(cursor))
    if not result:
        return None
    value: int | float | None = None
    kind = native("EvalResult_getKind")(result)
    if kind == FLOAT_RESULT:
        value = native("EvalResult_getAsDouble", ctypes.c_double)(result)
    elif kind == INTEGER_RESULT and native("EvalResult_isUnsignedInt")(result):
        value = native("EvalResult_getAsUnsigned", ctypes.c_ulonglong)(result)
    elif kind == INTEGER_RESULT:
        value = native("EvalResult_getAsLongLong", ctypes.c_longlong)(result)
    native("EvalResult_dispose", None)(result)
    return value


DEPRECATED, MESSAGE = INT(), String()
AVAILABILITY = (ctypes.byref(DEPRECATED), ctypes.byref(MESSAGE), None, None, None, 0)


def printed(declaration: Cursor) -> str:
    """As clang prints it: with its attributes, and with no macros."""
    return text(native("getCursorPrettyPrinted", String)(declaration, None))


def deprecation(cursor: Cursor) -> str | None:
    get_availability(cursor, *AVAILABILITY)
    return " ".join(text(MESSAGE).split()) if DEPRECATED.value else None


def operator(cursor: Cursor, arity: str) -> str:
    """The spelling of a "Unary" or "Binary" operator."""
    kind = native(f"getCursor{arity}OperatorKind")(cursor)
    return text(native(f"get{arity}OperatorKindSpelling", String)(kind))


def token_text(unit: cindex.TranslationUnit, token: Token) -> str:
    return text(native("getTokenSpelling", String)(unit.obj, token))


def comment_spans(
    unit: cindex.TranslationUnit, name: str, size: int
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
            yield offsets(lib.clang_getTokenExtent(unit, tokens[index]))
    lib.clang_disposeTokens(unit, tokens, count)


def lenient_value(string: ctypes.c_char_p) -> str | None:
    data = super(ctypes.c_char_p, string).value
    return None if data is None else data.decode(errors="replace")


def with_unit(result: Any, _function: object, arguments: tuple[Any, ...]) -> Any:
    result._tu = arguments[0]._tu
    return result


def adapt_cindex() -> None:
    # It raises on text that is not UTF-8, and an unnamed type is spelled with its path.
    cindex.c_interop_string.value = property(lenient_value)
    # These are called most, and its wrappers of them cost more than the calls do.
    Cursor.spelling = property(lambda cursor: text(get_spelling(cursor)))
    for name in NEVER_NULL:
        getattr(cindex.conf.lib, f"clang_{name}").errcheck = with_unit


adapt_cindex()
