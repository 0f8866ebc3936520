"""Which bindings a folder holds, and which header each set was made from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from cudnngen import targets
from cudnngen.dependencies import Dependencies, imported_names
from cudnngen.errors import InputError, warn
from cudnngen.generation import Job
from cudnngen.output import Manifest, read_manifest
from cudnngen.parse import Header
from cudnngen.sources import Loaded, Source, load

SOURCE_OPTIONS = "--header FILE or --release NAME:VERSION"


@dataclass(frozen=True)
class Subject:
    folder: Path
    target: str
    header: Header
    bindings: targets.Bindings  # Without what the language could not bind.
    uses: tuple[Path, ...]
    original: Header | None = None  # The C++ that `header` was lowered from.


def find_subjects(
    folder: Path, source: Source, uses: Sequence[Path], jobs: Sequence[Job]
) -> Iterator[Subject]:
    """`jobs` are those of cudnngen.toml, which say where each folder came from."""
    read = cache(read_source)
    for root, manifest in manifests_in(folder):
        listed = (each for each in jobs if each.output.resolve() == root.resolve())
        job = next(listed, None)
        is_guess = job is None and source == Source()
        job = job or Job(target=manifest.target, output=root)
        chosen = job.source if source == Source() else source
        chosen = replace(chosen, name=manifest.name, lib=manifest.library)
        recorded = tuple(root / each for each in manifest.uses.values())
        job = replace(
            job, uses=tuple(uses) or recorded or job.uses, package=manifest.package
        )
        imported = imported_names(job.uses, job.target, {})
        try:
            loaded = read(chosen, imported)
        except InputError as error:
            raise (unknown_source(root) if is_guess else error) from None
        if loaded.ir_hash != manifest.ir_hash:
            if is_guess:
                raise unknown_source(root)
            warn(f"{root} was generated from another header, or with other options")
        yield subject(root, manifest, job, loaded)


def manifests_in(folder: Path) -> list[tuple[Path, Manifest]]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder", "name a folder of bindings")
    roots = [folder] if read_manifest(folder) else sorted(folder.iterdir())
    found = [
        (root, manifest)
        for root in roots
        if (manifest := read_manifest(root)) and manifest.target in targets.LANGUAGES
    ]
    if not found:
        raise InputError(
            f"{folder} holds no Rust, Java or Python bindings from cudnngen",
            "name a folder that was given to -o, or the one above it",
        )
    return found


def unknown_source(folder: Path) -> InputError:
    title = Source().library(None).title
    return InputError(
        f"no cudnngen.toml lists {folder}, and it is not from the installed {title}",
        f"name it as when generating: {SOURCE_OPTIONS}",
    )


def read_source(source: Source, imported: frozenset[str]) -> Loaded:
    if source.snapshot:
        message = f"{source.snapshot} is a snapshot, and verify needs the header itself"
        raise InputError(message, f"name it with {SOURCE_OPTIONS}")
    if source.triple:
        raise InputError(
            f"this machine's compiler cannot speak for {source.triple}",
            "run verify on that platform, without --triple",
        )
    return load(source, docs=False, imported=imported)


def subject(root: Path, manifest: Manifest, job: Job, loaded: Loaded) -> Subject:
    api, target = loaded.api, manifest.target
    assert loaded.header
    used = Dependencies(api, target, job.output, {}).on(job.uses)
    bindings = targets.Bindings(api, loaded.profile, manifest.package, used)
    project = targets.render(target, bindings)
    if target == "java" and not any("/loader/" in f for f in manifest.files):
        raise InputError(f"{root} is an --upstream preset, which verify cannot build")
    bindings = replace(bindings, api=api.without(project.left_out(api)))
    if loaded.ir_hash == manifest.ir_hash:
        check_uses(root, manifest, bindings)
    uses = tuple(root / each.path for each in used)
    return Subject(root, target, loaded.header, bindings, uses, loaded.original)


def check_uses(root: Path, manifest: Manifest, bindings: targets.Bindings) -> None:
    for each in bindings.api.types:
        if each.name not in manifest.types and not bindings.provider(each):
            message = f"{root} takes {each.name} from other bindings"
            raise InputError(message, "name their folder with --uses")
