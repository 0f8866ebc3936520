"""Running clang on a header, and turning its complaints into errors."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from clang.cindex import Diagnostic, Index, TranslationUnit, TranslationUnitLoadError

from cudnngen.errors import InputError
from cudnngen.ir import Skipped
from cudnngen.parse import host_gcc, libclang
from cudnngen.parse.dialects import AS_CLANG, AS_GCC, Dialect
from cudnngen.parse.header import Header
from cudnngen.parse.platform_headers import STANDINS
from cudnngen.parse.runaways import watched
from cudnngen.profiles import builtin_profiles

MAIN_FILE = "cudnngen-probes.c"
MAX_HEADER_BYTES = 32 << 20
# No binding depends on a function's body, where GCC's own built-in functions are used.
OUTLINE = (
    TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    | TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
)
# GCC accepts these, and they change no type.
HARMLESS = re.compile(
    r"'(__)?malloc(__)?' attribute takes no arguments|definition of builtin function '_"
)


class Complaint(NamedTuple):
    file: str
    line: int
    message: str
    option: str
    is_error: bool


def first_parse(header: Header) -> tuple[TranslationUnit, Dialect]:
    """Parse the header alone, in the first dialect in which it has no error."""
    for path in header.files:
        check_readable(path)
    failures = []
    for dialect in AS_GCC if header.as_gcc else ():
        unit = compile_header(header, dialect, "", OUTLINE)
        if not (found := errors(unit)):
            return unit, dialect
        failures.append(found)
    # The standard that gives the fewest errors is the one that the header is in.
    as_gcc = min(failures, key=len, default=None)
    unit = compile_header(header, AS_CLANG, "", OUTLINE)
    if found := errors(unit):
        raise failure(as_gcc or found, header)
    return unit, AS_CLANG._replace(
        caveats=(caveat(as_gcc[0], header),) if as_gcc else ()
    )


def caveat(error: Complaint, header: Header) -> Skipped:
    reason = (
        "it is read as clang reads it, since what it has for GCC does not parse: "
        f"{Path(error.file).name}:{error.line}: {error.message}"
    )
    return Skipped(header.path.name, reason)


def compile_header(
    header: Header, dialect: Dialect, probes: str, options: int = 0
) -> TranslationUnit:
    """Parse `probes`, a C file that sees the header as if it had included it."""
    listed = [os.fsencode(argument) for argument in arguments(header, dialect)]

    def parse() -> TranslationUnit:
        return Index.create().parse(MAIN_FILE, listed, [(MAIN_FILE, probes)], options)

    try:
        return watched(parse, header, probes)
    except TranslationUnitLoadError as error:
        message = f"{header.path}: clang gave up on this header or on its options"
        triple = "--triple takes a platform such as x86_64-pc-windows-msvc"
        raise InputError(message, triple if header.triple else None) from error


def arguments(header: Header, dialect: Dialect) -> list[str]:
    listed = ["-xc", "-ferror-limit=0", "-fno-spell-checking"]
    listed += dialect.arguments(header.triple)
    for folder in header.include_folders:
        listed += ["-I", str(folder)]
    listed += ["-isystem", str(STANDINS)]
    for name in header.preamble:
        listed += ["-include", name]
    for folder in filter(None, (*header.last_folders, host_gcc.find().folder)):
        listed += ["-idirafter", str(folder)]
    return listed + [f"-D{define}" for define in header.all_defines]


def complaints(unit: TranslationUnit) -> list[Complaint]:
    spelling = libclang.native("getDiagnosticSpelling", libclang.String)
    found = []
    for diagnostic in unit.diagnostics:
        file, line, _ = libclang.position(diagnostic.location)
        found.append(
            Complaint(
                libclang.file_name(file) if file else "",
                line,
                libclang.text(spelling(diagnostic.ptr)),
                diagnostic.option,
                diagnostic.severity >= Diagnostic.Error,
            )
        )
    return found


def check_readable(path: Path) -> None:
    """Refuse, with the reason, a file that clang would misread or only call bad."""
    if path.is_dir():
        raise InputError(f"{path} is a folder", "name the header file inside it")
    if not path.is_file():
        raise InputError(f"{path} is not a regular file")
    if '"' in str(path.absolute()):
        raise InputError(f"{path}: C cannot include a file whose path holds a '\"'")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_HEADER_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(content) > MAX_HEADER_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_HEADER_BYTES >> 20} MiB")
    if b"\0" in content:
        raise InputError(
            f"{path} is a binary file, or text saved as UTF-16",
            "a header must be text, saved as UTF-8",
        )
    if not content.strip():
        raise InputError(f"{path} is empty")


def errors(unit: TranslationUnit) -> list[Complaint]:
    """These are fatal. After one, clang guesses: an unknown type becomes `int`."""
    found = complaints(unit)
    return [
        each for each in found if each.is_error and not HARMLESS.match(each.message)
    ]


def failure(errors: list[Complaint], header: Header) -> InputError:
    first = errors[0]
    if first.file in ("", MAIN_FILE):
        place = str(header.path)
    else:
        place = f"{shown(first.file)}:{first.line}"
    message = f"{place}: {first.message}"
    # Also name the missing types, which a stray first line such as a title would hide.
    unknown = dict.fromkeys(
        each.message for each in errors if each.message.startswith("unknown type name")
    )
    for more in [each for each in unknown if each != first.message][:3]:
        again = next(each for each in errors if each.message == more)
        message += f"\n{shown(again.file)}:{again.line}: {more}"
    title = f"unknown type name '{header.path.name.partition('.')[0]}'"
    if (first.line, first.message) == (1, title):
        rest = hint("", [each for each in unknown if each != title])
        advice = "line 1 is a title and not C, so delete it"
        return InputError(message, f"{advice}; then, {rest}" if rest else advice)
    return InputError(message, hint(first.message, list(unknown)))


def shown(file: str) -> str:
    path = Path(file)
    return (
        str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else file
    )


def known_header(names: list[str]) -> tuple[str | None, str] | None:
    """The title and header of the C library that has one of these types or files."""
    known = {
        start: (profile.title, profile.releases.header)
        for library, profile in builtin_profiles().items()
        if profile.releases and not profile.is_cpp
        for start in (*(profile.prefixes or [library]), profile.releases.header)
    }
    starts = (start for start in known for name in names if name.startswith(start))
    return known.get(max(starts, key=len, default=""))


def hint(message: str, unknown_types: list[str]) -> str | None:
    if "file not found" in message and (known := known_header([message.lstrip("'")])):
        title, header = known
        return (
            f"pass --include {header} for the installed {title}, or its folder with -I"
        )
    if "file not found" in message:
        return "pass the folder that holds it with -I"
    if "version mismatch" in message.lower():
        return "the header and those that it includes come from different releases"
    names = [each.split("'")[1] for each in unknown_types]
    if {"namespace", "class", "template"} & set(names):
        return "this looks like C++: pass --language c++"
    if known := known_header(names):
        title, header = known
        return f"to read {title}'s header first, pass --include {header}"
    if any(name.lower().startswith("cu") for name in names):
        return "pass CUDA's include folder with -I, or a header with --include"
    if names:
        return "to read the header that declares it first, pass --include FILE"
    return None
