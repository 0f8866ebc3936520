"""Uses Python bindings as cudnngen.verify.driver_protocol describes."""

import ctypes
import importlib
import math
import struct
import sys
from typing import Any

bindings: Any = importlib.import_module(sys.argv[1])
SIGNED, UNSIGNED = "bhilq", "BHILQ"


def shape(ctype: Any, *, by_name: bool = True) -> str:
    if ctype is None:
        return "void"
    if issubclass(ctype, ctypes.Array):
        return f"[{ctype._length_}] {shape(ctype._type_)}"
    if issubclass(ctype, ctypes._Pointer):
        return f"* {shape(ctype._type_)}"
    if hasattr(ctype, "_argtypes_"):
        return f"* {signature(ctype._restype_, *ctype._argtypes_)}"
    if issubclass(ctype, ctypes.Structure | ctypes.Union):
        # The runtime passes some records as plain words, with a class of its own.
        return "?" if hasattr(ctype, "_check_retval_") else f"@{ctype.__name__}"
    code, bits = ctype._type_, 8 * ctypes.sizeof(ctype)
    if code == "P":
        return (
            f"@{ctype.__name__}" if by_name and ctype is not ctypes.c_void_p else "* ?"
        )
    letter = "i" if code in SIGNED else "u" if code in UNSIGNED else "f"
    return {"?": "bool", "c": "n8", "z": "*const n8"}.get(code, f"{letter}{bits}")


def signature(*types: Any) -> str:
    return " ".join([f"fn{len(types) - 1}", *map(shape, types)])


def argument(word: str, ctype: Any) -> Any:
    digits, _, record = word[1:].partition("@")
    data = bytes.fromhex(digits)
    number = int.from_bytes(data, sys.byteorder, signed=word[0] == "i")
    match word[0]:
        case "r":
            return getattr(bindings, record).from_buffer_copy(data)
        case "f":
            return struct.unpack("f" if len(data) == 4 else "d", data)[0]
        case "p" if shape(ctype)[0] in "*@":
            return ctypes.cast(number, ctype)
    return number


def shown(value: Any, form: str) -> str:
    if form == "text" and isinstance(value, ctypes._Pointer):
        value = ctypes.string_at(value)
    if isinstance(value, bytes | ctypes.Structure | ctypes.Union):
        return f"x{bytes(value).hex()}"
    if isinstance(value, float):
        return f"f{value!r}"
    if not isinstance(value, int):
        value = ctypes.cast(value, ctypes.c_void_p).value or 0
    return f"d{int(value)}"


def answer(words: list[str]) -> tuple[str, object]:
    match words:
        case ["load"]:
            return "?", bindings._library.load()
        case ["exported", name]:
            return "?", int(bindings._library.is_available(name))
        case ["type", name]:
            return shape(getattr(bindings, name), by_name=False), ""
        case ["layout", name]:
            record = getattr(bindings, name)
            return "?", f"{ctypes.sizeof(record)} {alignment(record)}"
        case ["field", name, field]:
            record = getattr(bindings, name)
            return shape(fields(record)[field]), getattr(record, field).offset
        case ["value", name, form]:
            return "?", shown(getattr(bindings, name), form)
        case ["call", name, form, *given]:
            return call(name, form, given)
        case ["vary", name, form, *given, small, real, large, address]:
            more = [argument(each, None) for each in (small, real, large)]
            return call(name, form, given, *more, argument(address, ctypes.c_void_p))
        case ["get", _, field, data]:
            return "?", shown(getattr(argument(data, None), field), "plain")
        case ["set", _, field, data, value]:
            setattr(record := argument(data, None), field, argument(value, None))
            return "?", shown(record, "plain")
        case ["initial", name, *offsets]:
            record = getattr(bindings, name)()
            texts = (ctypes.c_char_p.from_buffer(record, int(n)).value for n in offsets)
            return shape(type(record)), " ".join(shown(e, "") for e in (record, *texts))
        case ["variable", name, count]:
            return variable(getattr(bindings, name)(), int(count))
    raise ValueError(words)


def alignment(record: Any) -> int:
    """Beyond what ctypes can do, it is measured on new records and arrays of them."""
    if not hasattr(record, "_aligned_to_"):
        return ctypes.alignment(record)
    made = [kind() for kind in (record, record * 2) * 16]
    return math.gcd(record._aligned_to_, *map(ctypes.addressof, made))


def variable(given: Any, count: int) -> tuple[str, str]:
    written, address = f"* {shape(type(given))}", ctypes.addressof(given)
    if given._b_needsfree_:  # It is not the variable, but a pointer to it.
        written, address = written[2:], ctypes.c_size_t.from_buffer(given).value
    return written, shown(ctypes.string_at(address, count), "plain")


def fields(record: Any) -> dict[str, Any]:
    found = dict(record._fields_)
    for name in getattr(record, "_anonymous_", ()):
        found |= fields(found.pop(name))
    stored = getattr(record, "_stored_", {}).items()
    return found | {name: each[0] for name, each in stored if isinstance(each, tuple)}


def call(name: str, form: str, given: list[str], *more: object) -> tuple[str, str]:
    _, types = bindings._library.signatures.get(name, ("", ()))  # A macro has none.
    if types and len(types) - 1 != len(given):
        raise TypeError(f"it has {len(types) - 1} parameters, and in C {len(given)}")
    arguments = map(argument, given, types[1:] or [None] * len(given))
    result = getattr(bindings, name)(*arguments, *more)
    return signature(*types) if types else "?", shown(result, form)


for line in sys.stdin:
    try:
        print("=", *answer(line.rstrip("\n").split("\t")), sep="\t", flush=True)
    except Exception as error:
        message = " ".join(str(error).split())
        print("!", f"{type(error).__name__}: {message}", sep="\t", flush=True)
