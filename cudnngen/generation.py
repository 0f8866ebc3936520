"""From jobs to outputs: the steps that every generating command shares."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cudnngen import ir, targets
from cudnngen.availability import Availability
from cudnngen.dependencies import Dependencies, fingerprint, imported_names, normalized
from cudnngen.errors import InputError
from cudnngen.options import flag, many, one
from cudnngen.output import Manifest, Output
from cudnngen.publication import Publication
from cudnngen.sources import Loaded, Source, load

if TYPE_CHECKING:
    from cudnngen.plans import CheckedApi

JAVA_PACKAGE = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class Job:
    """One project to generate."""

    target: str
    output: Path = one("DIR", "The root of the project to write.", "o")
    source: Source = field(default_factory=Source)
    uses: tuple[Path, ...] = many("DIR", "Generated bindings to import types from.")
    package: str | None = one("NAME", "The Java package. Default: cudnngen.NAME.")
    upstream: bool = flag("Write only a preset over the original headers.")
    since: str | None = one("VERSION", "The oldest release that the bindings serve.")
    no_docs: bool = flag("Leave out the header's comments.")
    strict: bool = flag("Exit 1 if anything is skipped.")
    publish: Publication | None = None  # Only cudnngen.toml can set it.
    # The earlier ones of a list of `releases`. Those that have its types are used.
    siblings: tuple[Path, ...] = ()

    @property
    def publication(self) -> Publication | None:
        """A tracer and an upstream preset are no packages, so they have none."""
        is_package = self.target in targets.LANGUAGES and not self.upstream
        return self.publish if is_package else None


@dataclass(frozen=True)
class Result:
    job: Job
    loaded: Loaded
    output: Output
    skipped: tuple[ir.Skipped, ...]
    notes: tuple[str, ...]


def plan(jobs: Sequence[Job]) -> list[Result]:
    """Work out what the jobs would write. Jobs with one source share one parse."""
    apis: dict[tuple[Source, bool, frozenset[str]], Loaded] = {}
    planned: dict[Path, Manifest] = {}
    made: list[CheckedApi] = []
    results = []
    for job in jobs:
        if job.package is not None and not JAVA_PACKAGE.fullmatch(job.package):
            hint = "--package takes names such as com.example.foo"
            raise InputError(f"{job.package!r} is not a Java package", hint)
        if job.output.resolve() in planned:
            raise InputError(f"two sets of bindings would be written to {job.output}")
        imported = imported_names(job.uses, job.target, planned)
        key = (job.source, job.no_docs, imported)
        if key not in apis:
            warm_up = partial(targets.preload, [each.target for each in jobs])
            apis[key] = load(
                job.source, docs=not job.no_docs, meanwhile=warm_up, imported=imported
            )
        results.append(render(job, apis[key], planned, made))
        planned[job.output.resolve()] = results[-1].output.manifest
    check_published_names(results)
    check_documents_survive(results)
    return results


def check_published_names(results: Sequence[Result]) -> None:
    taken: dict[tuple[str, str, str], Path] = {}
    for result in results:
        manifest, folder = result.output.manifest, result.job.output
        if manifest.distribution:
            key = (manifest.target, normalized(manifest.distribution), manifest.version)
            if taken.setdefault(key, folder) != folder:
                raise InputError(
                    f"{taken[key]} and {folder} would both be published as "
                    f"{manifest.distribution} {manifest.version}"
                )


def check_documents_survive(results: Sequence[Result]) -> None:
    """A later run overwrites or removes the files that an output lists."""
    published = filter(None, (each.job.publication for each in results))
    paths = {own.path for each in published for own in each.documents.values()}
    written = {
        path
        for each in results
        for path in map(each.output.folder.resolve().joinpath, each.output.files)
    }
    for path in sorted(paths):
        if path.resolve() in written:
            message = f"{path} is your own text, but cudnngen writes that file"
            raise InputError(message, "move it, or choose another output folder")


def render(
    job: Job, loaded: Loaded, planned: Mapping[Path, Manifest], made: "list[CheckedApi]"
) -> Result:
    availability = Availability(loaded.api, loaded.profile)
    api = availability.documented() if job.target in targets.LANGUAGES else loaded.api
    since = None if job.since is None else availability.oldest(job.since)
    if since and job.upstream:
        raise InputError("--since needs our loader, which --upstream leaves out")
    dependencies = Dependencies(api, job.target, job.output, planned)
    uses = dependencies.on(job.uses, if_useful=job.siblings)
    dependencies.warn_of_useless(job.uses)
    bindings = targets.Bindings(
        api,
        loaded.profile,
        job.package,
        uses,
        job.upstream,
        job.publication,
        since,
        made,
    )
    project = targets.render(job.target, bindings)
    if api.language == "c++" and job.target in targets.LANGUAGES:
        project = with_shim(project, job, loaded)
    publication = job.publication or Publication()
    left_out = project.left_out(api)
    manifest = Manifest(
        target=job.target,
        name=api.name,
        version=bindings.version,
        library=api.library,
        package=job.package,
        distribution=publication.name,
        group=publication.group,
        ir_hash=loaded.ir_hash,
        files=sorted(project.files),
        types={
            each.name: fingerprint(each)
            for each in api.types
            if each.name not in left_out and not bindings.provider(each)
        },
        uses={each.name: each.path for each in uses},
    )
    output = Output(job.output, project.files, manifest)
    notes = (*project.notes, *(availability.notes(since) if since else ()))
    return Result(job, loaded, output, project.skipped, notes)


def with_shim(project: targets.Project, job: Job, loaded: Loaded) -> targets.Project:
    if loaded.shim:
        from cudnngen.targets import shim

        return shim.with_shim(project, loaded.shim, loaded.profile)
    if loaded.api.functions:
        raise InputError(
            f"{job.source.snapshot} lacks the C++ shim that its functions are in",
            "generate from --cutlass or --header; such a snapshot is for `diff`",
        )
    return project
