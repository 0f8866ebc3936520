"""The files of a shim: the C header, the C++ behind it, and how to build that."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from cudnngen import ir
from cudnngen.ir.c_syntax import declare
from cudnngen.parse.cpp.kernels import Kernels
from cudnngen.parse.cpp.lowered import Export, Lowered
from cudnngen.parse.header import Header
from cudnngen.templating import Templates

C_HEADER = "shim.h"
LAYOUT_CHECK = "layout.cpp"
OWN_HEADERS = "include"
FORMAT = 1
MACHINE_MODES = {1: "QI", 2: "HI", 8: "DI"}


@dataclass(frozen=True)
class Origin:
    """Where a build, on any machine, gets the headers that were read here."""

    wheel: str | None  # The requirement that gives this CUTLASS, if one does.
    provided: tuple[Path, ...]  # The folders that a build finds for itself.


def c_literal(value: int) -> str:
    if value == -(1 << 63):
        return f"({value + 1}LL - 1)"
    return f"{value}ULL" if value >= 1 << 63 else str(value)


def machine_mode(enum: ir.Enum) -> str | None:
    """How gcc is told the size of an enum that is not `int`."""
    return MACHINE_MODES.get(ir.Platform().size_of(enum.underlying))


def prototype(function: ir.Function) -> str:
    parameters = (
        (
            declare(p.type.to, f"{p.name}[]")
            if p.array and isinstance(p.type, ir.Pointer)
            else declare(p.type, p.name)
        )
        for p in function.parameters
    )
    listed = ",".join(f"\n    {each}" for each in parameters) or "void"
    return declare(function.returns, f"{function.name}({listed})")


def templates() -> Templates:
    return Templates(
        "shim",
        declare=declare,
        prototype=prototype,
        c_literal=c_literal,
        machine_mode=machine_mode,
        kind=lambda declaration: type(declaration).__name__,
    )


def shim_files(
    lowered: Lowered, header: Header, kernels: Kernels, origin: Origin
) -> dict[str, str]:
    """Without kernels there is nothing to build, and only the layouts are checked."""
    folder = templates()
    api = ir.Api(name="", library="", declarations=lowered.declarations)
    own = [include_name(each, header) for each in (*header.includes, header.path)]
    shared = header.profile.shim.headers if kernels else ()
    context = {"api": api, "lowered": lowered, "kernels": kernels}
    context |= {"headers": (*own, *shared, *kernels.functor_headers)}
    generated = [C_HEADER, "headers.h", LAYOUT_CHECK]
    if not kernels:
        return {name: folder.render(name, **context) for name in generated}
    device = device_exports(lowered)
    generated += ["host.cpp", "absent.cpp", "memory.cu", "functors.cu"]
    files = {name: folder.render(name, device=device, **context) for name in generated}
    for gemm in lowered.gemms:
        source = folder.render("gemm.cu", gemm=gemm, **context)
        files[f"gemms/{gemm.type.entry.name}.cu"] = source
    for path in sorted(folder.folder.glob("support/*.*")):
        files[f"support/{path.name}"] = folder.verbatim(f"support/{path.name}")
    for name in ("build.py", "toolchain.py"):
        files[name] = folder.verbatim(name)
    copies, copied_folders = own_headers(lowered, header, origin)
    manifest = build_manifest(lowered, header, origin, copied_folders)
    return {**files, **copies, "build.json": json.dumps(manifest, indent=2) + "\n"}


def device_exports(lowered: Lowered) -> Mapping[str, Iterable[Export]]:
    """By the name that a build selects them with. No entry can be named `_memory`."""
    return {
        "_memory": lowered.memory,
        **{each.entry.name: each.device for each in lowered.functors},
        **{each.type.entry.name: each.exports for each in lowered.gemms},
    }


def include_name(path: Path, header: Header) -> str:
    """What `#include <...>` finds the file by. Some include folder holds it."""
    folders = [Path(os.path.abspath(each)) for each in header.include_folders]
    path = Path(os.path.abspath(path))
    holder = next(each for each in folders if path.is_relative_to(each))
    return path.relative_to(holder).as_posix()


def own_headers(
    lowered: Lowered, header: Header, origin: Origin
) -> tuple[dict[str, str], list[str]]:
    """Copies of the user's headers, which no other machine has, and their folders."""
    provided = [each.resolve() for each in origin.provided]
    own = sorted(f for f in lowered.read if not any(map(f.is_relative_to, provided)))
    folders = [
        folder
        for folder in map(Path.resolve, header.include_folders)
        if any(file.is_relative_to(folder) for file in own)
    ]
    if not own:
        return {}, []
    root = os.path.commonpath([*folders, *(file.parent for file in own)])

    def copied(path: Path) -> str:
        return Path(OWN_HEADERS, path.relative_to(root)).as_posix()

    copies = {copied(f): f.read_text("utf-8-sig", errors="replace") for f in own}
    return copies, list(dict.fromkeys(map(copied, folders)))


def build_manifest(
    lowered: Lowered, header: Header, origin: Origin, folders: list[str]
) -> Mapping[str, object]:
    functors = [each.entry.name for each in lowered.functors]
    gemms = [
        {
            "file": f"gemms/{each.type.entry.name}.cu",
            "kernels": [each.type.entry.name],
            "architecture": each.type.architecture,
            "exact": each.type.exact,
        }
        for each in lowered.gemms
    ]
    return {
        "format": FORMAT,
        "cutlass_wheel": origin.wheel,
        "cuda_wheels": header.profile.shim.cuda_wheels,
        "include": folders,
        "define": header.all_defines,
        # The slowest first, so that they overlap with the rest.
        "device": [
            *sorted(gemms, key=lambda each: not each["exact"]),
            {"file": "functors.cu", "kernels": functors},
            {"file": "memory.cu", "kernels": ["_memory"]},
        ],
        "host": ["host.cpp", LAYOUT_CHECK, "absent.cpp", "support/runtime.cpp"],
    }
