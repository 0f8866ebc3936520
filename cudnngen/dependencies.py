"""`--uses`: which of a header's types come from bindings generated earlier."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from cudnngen import ir
from cudnngen.errors import InputError, warn
from cudnngen.ir.snapshot import digest
from cudnngen.output import Manifest, read_manifest
from cudnngen.targets import Dependency


def fingerprint(declaration: ir.TypeDeclaration) -> str:
    """A hash that is equal for two types if either can be used as the other."""
    return digest(declaration, "doc", "deprecated", "foreign", "spelling")[:8]


def dependencies(
    folders: Iterable[Path],
    target: str,
    output: Path,
    api: ir.Api,
    planned: Mapping[Path, Manifest],
) -> tuple[Dependency, ...]:
    """`planned` has the bindings that this run has yet to write, by resolved folder."""
    found: dict[Path, Dependency] = {}
    names = {normalized(api.name)}
    for folder in folders:
        root, manifest = bindings_in(folder, target, planned)
        if root == output.resolve():
            message = f"--uses {folder}: these bindings would replace those"
            raise InputError(message, "choose another folder with -o")
        if root in found:
            continue
        if normalized(manifest.name) in names:
            message = f"--uses {folder}: two sets of bindings are named {manifest.name}"
            raise InputError(message, "name one of them with --name")
        names.add(normalized(manifest.name))
        found[root] = Dependency(
            name=manifest.name,
            package=manifest.package,
            distribution=manifest.distribution or manifest.name,
            group=manifest.group,
            version=manifest.version,
            path=Path(os.path.relpath(root, output.resolve())).as_posix(),
            types=shared_types(api, manifest, folder),
        )
    return tuple(found.values())


def normalized(name: str) -> str:
    """To pip and in NAME_LIBRARY, case does not matter, and `-` is the same as `_`."""
    return name.lower().replace("-", "_")


def bindings_in(
    folder: Path, target: str, planned: Mapping[Path, Manifest]
) -> tuple[Path, Manifest]:
    for root in (folder, folder / target):
        manifest = planned.get(root.resolve()) or read_manifest(root)
        if manifest and manifest.target == target:
            return root.resolve(), manifest
    raise InputError(
        f"--uses {folder}: it holds no {target} bindings",
        f"generate them first, with `cudnngen {target} -o DIR`; "
        "in cudnngen.toml, list them first",
    )


def shared_types(api: ir.Api, manifest: Manifest, folder: Path) -> frozenset[str]:
    shared = [
        each for each in api.types if each.foreign and each.name in manifest.types
    ]
    for each in shared:
        if fingerprint(each) != manifest.types[each.name]:
            raise InputError(
                f"--uses {folder}: its {each.name} differs from this header's",
                f"those are of {manifest.name} {manifest.version}; "
                "generate both from the same release",
            )
    if not shared:
        warn(f"--uses {folder}: this header takes none of its types from there")
    return frozenset(each.name for each in shared)
