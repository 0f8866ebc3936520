"""The files of a shim: the C header, the C++ behind it, and how to build that."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from cudnngen import ir
from cudnngen.ir.c_syntax import declare
from cudnngen.parse.cpp.shim_parts import Export, Lowered, Shim
from cudnngen.profiles import Profile
from cudnngen.targets.bindings import Project
from cudnngen.templating import Templates

LAYOUT_CHECK = "layout.cpp"
FORMAT = 1  # Of build.json.
MACHINE_MODES = {1: "QI", 2: "HI", 8: "DI"}


def with_shim(project: Project, shim: Shim, profile: Profile) -> Project:
    added = {f"shim/{path}": text for path, text in files(shim, profile).items()}
    return replace(project, files={**project.files, **added})


def c_header(lowered: Lowered) -> str:
    """shim.h, which declares all that the bindings hold."""
    return templates().render("shim.h", api=api_of(lowered))


def api_of(lowered: Lowered) -> ir.Api:
    return ir.Api(name="", library="", declarations=lowered.declarations)


def c_literal(value: int) -> str:
    if value == -(1 << 63):
        return f"({value + 1}LL - 1)"
    return f"{value}ULL" if value >= 1 << 63 else str(value)


def machine_mode(enum: ir.Enum) -> str | None:
    """How gcc is told the size of an enum that is not `int`."""
    return MACHINE_MODES.get(ir.Platform().size_of(enum.underlying))


def prototype(function: ir.Function) -> str:
    listed = ",".join(f"\n    {parameter(each)}" for each in function.parameters)
    return declare(function.returns, f"{function.name}({listed or 'void'})")


def parameter(each: ir.Parameter) -> str:
    if each.array and isinstance(each.type, ir.Pointer):
        return declare(each.type.to, f"{each.name}[]")
    return declare(each.type, each.name)


def templates() -> Templates:
    return Templates(
        "shim",
        declare=declare,
        prototype=prototype,
        c_literal=c_literal,
        machine_mode=machine_mode,
    )


def files(shim: Shim, profile: Profile) -> dict[str, str]:
    """Without kernels there is nothing to build, and only the layouts are checked."""
    folder, lowered, kernels = templates(), shim.lowered, shim.kernels
    shared = profile.shim.headers if kernels else ()
    page = partial(
        folder.render,
        api=api_of(lowered),
        lowered=lowered,
        kernels=kernels,
        headers=(*shim.headers.includes, *shared, *kernels.functor_headers),
        device=device_exports(lowered),
    )
    texts = {name: page(name) for name in ("shim.h", "headers.h", LAYOUT_CHECK)}
    if not kernels:
        return texts
    for name in ("host.cpp", "absent.cpp", "memory.cu", "functors.cu"):
        texts[name] = page(name)
    for gemm in lowered.gemms:
        texts[f"gemms/{gemm.type.entry.name}.cu"] = page("gemm.cu", gemm=gemm)
    support = [f"support/{each.name}" for each in folder.folder.glob("support/*.*")]
    for name in (*sorted(support), "build.py", "toolchain.py"):
        texts[name] = folder.verbatim(name)
    texts["build.json"] = json.dumps(build_manifest(shim, profile), indent=2) + "\n"
    return texts | shim.headers.copies


def device_exports(lowered: Lowered) -> Mapping[str, Iterable[Export]]:
    """By the name that selects them in a build. No user's entry starts with `_`."""
    return {
        "_memory": lowered.memory,
        **{each.entry.name: each.device for each in lowered.functors},
        **{each.type.entry.name: each.exports for each in lowered.gemms},
    }


def build_manifest(shim: Shim, profile: Profile) -> Mapping[str, object]:
    """What build.py compiles, and where it gets the headers."""
    lowered = shim.lowered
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
        "cutlass_wheel": shim.wheel,
        "cuda_wheels": profile.shim.cuda_wheels,
        "include": shim.headers.folders,
        "define": shim.defines,
        # The slowest first, so that they overlap with the rest.
        "device": [
            *sorted(gemms, key=lambda each: not each["exact"]),
            {"file": "functors.cu", "kernels": functors},
            {"file": "memory.cu", "kernels": ["_memory"]},
        ],
        "host": ["host.cpp", LAYOUT_CHECK, "absent.cpp", "support/runtime.cpp"],
    }
