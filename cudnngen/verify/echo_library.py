"""A library that replaces the real one, and prints the arguments of each call."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from cudnngen.targets.library import Library
from cudnngen.templating import Templates
from cudnngen.verify.oracle import Oracle
from cudnngen.verify.sample_values import Samples
from cudnngen.verify.type_shapes import Shape

# What a variadic function is given after its parameters. The drivers know this list.
MORE_ARGUMENTS = (
    Shape("integer", 4, signed=True),
    Shape("float", 8, spelling="double"),
    Shape("integer", 8, signed=True),
    Shape("pointer", 8, parts=[Shape("void")]),
)
VARIABLE_BYTES = 16


class Stub(NamedTuple):
    symbol: str
    signature: Shape
    result: bytes  # For a `char *`, the text that it points to.
    more: int = 0  # How many of the signature's parameters stand for `...`.


def stubs_for(oracle: Oracle, library: Library) -> dict[str, Stub]:
    """A stub for each function that is not static and can be called, by symbol."""
    stubs: dict[str, Stub] = {}
    for name, symbol in oracle.symbols.items():
        signature = oracle.shapes[name]
        more = 0
        if signature.kind == "function" and signature.parts[-1].spelling == "...":
            parts, more = [*signature.parts[:-1], *MORE_ARGUMENTS], len(MORE_ARGUMENTS)
            signature = replace(signature, parts=parts)
        can_call = signature.kind == "function" and all(map(spelled, signature.parts))
        if symbol and can_call:
            returns = signature.parts[0]
            if returns.is_text:
                result = f"from {symbol}".encode()
            elif name == library.version_function:  # The loader checks it.
                number = library.packings[0].pack(oracle.api.version)
                if library.version_call != "returned":
                    number = 1  # A failure, since a stub writes through no pointer.
                result = number.to_bytes(returns.size, sys.byteorder)
            else:
                result = Samples(f"{symbol} result").of(returns)
            stubs.setdefault(symbol, Stub(symbol, signature, result, more))
    return stubs


def variable_bytes(symbol: str) -> bytes:
    """What the echo library has at a variable's address, whatever its type."""
    return Random(symbol).randbytes(VARIABLE_BYTES)


def variable_definitions(oracle: Oracle) -> str:
    symbols = {oracle.symbols.get(each.name) for each in oracle.api.variables}
    return "".join(
        f'_Alignas(64) unsigned char cudnngen{number}[] __asm__("{symbol}") = '
        f"{{{', '.join(map(str, variable_bytes(symbol)))}}};\n"
        for number, symbol in enumerate(filter(None, symbols))
    )


def spelled(shape: Shape) -> str:
    """A C type that is passed in the same way, or "" if no binding could pass it."""
    match shape.kind:
        case "void":
            return "void"
        case "pointer":
            return "void *"
        case "integer":
            return f"__{'' if shape.signed else 'U'}INT{8 * shape.size}_TYPE__"
        case "bool" | "float" | "record" if shape.size:
            return shape.spelling
    return ""


def build_library(oracle: Oracle, stubs: dict[str, Stub], library: Library) -> Path:
    """Returns a folder with the library and every sub-library that loaders open."""
    compiler = oracle.compiler
    folder = compiler.folder / "library"
    folder.mkdir()
    main = folder / library.linux_file()
    templates = Templates("verify", spelled=spelled)
    source = templates.render("library.c", stubs=stubs.values())
    # A header may define a variable itself. The linker keeps the first definition.
    compiler.compile(source, "-c", "-fPIC", "-o", "stubs.o")
    objects = (compiler.support(), "stubs.o", "-Wl,--allow-multiple-definition")
    options = ("-shared", "-fPIC", "-o", main, "-xc", "-", "-xnone", *objects)
    compiler.checked(compiler.run(*options, source=variable_definitions(oracle)))
    for stem in library.sublibraries:
        shutil.copy(main, folder / library.linux_file(stem))
    return folder
