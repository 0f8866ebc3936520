"""`--uses`: which of a header's types come from bindings generated earlier."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cudnngen import ir
from cudnngen.errors import InputError, warn
from cudnngen.ir.snapshot import digest
from cudnngen.output import Manifest, read_manifest
from cudnngen.targets import Dependency


@dataclass(frozen=True)
class Used:
    """A folder of bindings that `--uses` leads to, directly or through others."""

    given: Path  # As messages name it.
    root: Path  # Resolved.
    manifest: Manifest


@dataclass(frozen=True)
class Dependencies:
    """Finds what the bindings of one API, for one target, take from others."""

    api: ir.Api
    target: str
    output: Path
    planned: Mapping[Path, Manifest]  # What this run has yet to write, by folder.

    def on(
        self, folders: Iterable[Path], if_useful: Iterable[Path] = ()
    ) -> tuple[Dependency, ...]:
        """Each comes after those that it uses itself."""
        named = list(map(self.bindings_in, folders))
        named += filter(self.shared_types, map(self.bindings_in, if_useful))
        found = {
            each.root: each for used in named for each in self.closure(used, named)
        }
        self.check_names(found.values())
        types = {root: self.shared_types(found[root]) for root in found}
        shared = frozenset[str]().union(*types.values())
        return tuple(
            Dependency(
                name=used.manifest.name,
                package=used.manifest.package,
                distribution=used.manifest.distribution or used.manifest.name,
                group=used.manifest.group,
                version=used.manifest.version,
                path=Path(os.path.relpath(root, self.output.resolve())).as_posix(),
                types=types[root],
                handles=tuple(self.other_handles(used.manifest, shared)),
            )
            for root, used in found.items()
        )

    def warn_of_useless(self, folders: Sequence[Path]) -> None:
        named = list(map(self.bindings_in, dict.fromkeys(folders)))
        for used in named:
            if not any(map(self.shared_types, self.closure(used, named))):
                option = f"--uses {used.given}"
                warn(f"{option}: this header takes none of its types from there")

    def manifest_in(self, root: Path) -> Manifest | None:
        manifest = self.planned.get(root.resolve()) or read_manifest(root)
        return manifest if manifest and manifest.target == self.target else None

    def bindings_in(self, folder: Path) -> Used:
        for root in (folder, folder / self.target):
            if manifest := self.manifest_in(root):
                return Used(folder, root.resolve(), manifest)
        raise InputError(
            f"--uses {folder}: it holds no {self.target} bindings",
            f"generate them first, with `cudnngen {self.target} -o DIR`; "
            "in cudnngen.toml, list them first",
        )

    def closure(self, used: Used, named: Sequence[Used]) -> Iterator[Used]:
        """A manifest lists all that its bindings build on, so one step is enough."""
        for name, path in used.manifest.uses.items():
            root = (used.root / path).resolve()
            if (manifest := self.manifest_in(root)) and manifest.name == name:
                yield Used(used.given, root, manifest)
            elif moved := [each for each in named if each.manifest.name == name]:
                yield moved[0]
            else:
                raise InputError(
                    f"--uses {used.given}: those use {name}, which is not in {root}",
                    f"name the folder of {name} with another --uses",
                )
        yield used

    def check_names(self, found: Iterable[Used]) -> None:
        names = {normalized(self.api.name)}
        for used in found:
            option, name = f"--uses {used.given}", used.manifest.name
            if used.root == self.output.resolve():
                message = f"{option}: these bindings would replace those"
                raise InputError(message, "choose another folder with -o")
            if normalized(name) in names:
                message = f"{option}: two sets of bindings are named {name}"
                raise InputError(message, "name one of them with --name")
            names.add(normalized(name))

    def shared_types(self, used: Used) -> frozenset[str]:
        theirs, shared = used.manifest.types, set()
        for each in self.api.types:
            if each.name not in theirs or not self.may_be_shared(each):
                continue
            if fingerprint(each) == theirs[each.name]:
                shared.add(each.name)
            elif each.foreign:
                raise InputError(
                    f"--uses {used.given}: its {each.name} differs from this header's",
                    f"those are of {used.manifest.name} {used.manifest.version}; "
                    "generate both from the same release, which --against can choose",
                )
        return frozenset(shared)

    def may_be_shared(self, declaration: ir.TypeDeclaration) -> bool:
        """To C, a struct that two headers each forward-declare is one type."""
        return declaration.foreign or isinstance(declaration, ir.Opaque)

    def other_handles(
        self, manifest: Manifest, shared: frozenset[str]
    ) -> Iterator[ir.Typedef]:
        """For each shared struct, a typedef that points to it in those bindings."""
        for struct in self.api.opaques:
            if struct.name in shared:
                pointer = ir.Pointer(ir.Named(struct.name))
                # The names that this header has too are the likely ones.
                names = sorted(manifest.types, key=lambda name: name not in shared)
                for name in names:
                    handle = ir.Typedef(name=name, type=pointer, foreign=True)
                    if fingerprint(handle) == manifest.types[name]:
                        yield handle
                        break


def imported_names(
    folders: Iterable[Path], target: str, planned: Mapping[Path, Manifest]
) -> frozenset[str]:
    """The types of those bindings, and the likely names of their headers.

    It is for `Dependencies` to object to a folder that holds no bindings.
    """
    names: set[str] = set()
    roots = [root for folder in folders for root in (folder, folder / target)]
    for root in roots:
        manifest = planned.get(root.resolve()) or read_manifest(root)
        if manifest and manifest.target == target:
            headers = (f"{name}.h" for name in (manifest.name, *manifest.uses))
            names.update(headers, manifest.types)
    return frozenset(names)


def fingerprint(declaration: ir.TypeDeclaration) -> str:
    """A hash that is equal for two types if either can be used as the other."""
    ignored = "doc", "deprecated", "foreign", "spelling", "stored_fields"
    return digest(declaration, *ignored)[:8]


def normalized(name: str) -> str:
    """To pip and in NAME_LIBRARY, case does not matter, and `-` is the same as `_`."""
    return name.lower().replace("-", "_")
