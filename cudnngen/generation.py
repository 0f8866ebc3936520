"""From jobs to outputs: the steps that every generating command shares."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cudnngen import ir, targets
from cudnngen.dependencies import dependencies, fingerprint
from cudnngen.errors import InputError
from cudnngen.options import flag, many, one
from cudnngen.output import Manifest, Output
from cudnngen.sources import Loaded, Source, load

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
    no_docs: bool = flag("Leave out the header's comments.")
    strict: bool = flag("Exit 1 if anything is skipped.")


@dataclass(frozen=True)
class Result:
    job: Job
    loaded: Loaded
    output: Output
    skipped: tuple[ir.Skipped, ...]
    notes: tuple[str, ...]


def plan(jobs: Sequence[Job]) -> list[Result]:
    """Work out what the jobs would write. Jobs with one source share one parse."""
    apis: dict[tuple[Source, bool], Loaded] = {}
    planned: dict[Path, Manifest] = {}
    results = []
    for job in jobs:
        if job.package is not None and not JAVA_PACKAGE.fullmatch(job.package):
            hint = "--package takes names such as com.example.foo"
            raise InputError(f"{job.package!r} is not a Java package", hint)
        if job.output.resolve() in planned:
            raise InputError(f"two sets of bindings would be written to {job.output}")
        key = (job.source, job.no_docs)
        if key not in apis:
            warm_up = partial(targets.preload, [each.target for each in jobs])
            apis[key] = load(job.source, docs=not job.no_docs, meanwhile=warm_up)
        results.append(render(job, apis[key], planned))
        planned[job.output.resolve()] = results[-1].output.manifest
    return results


def render(job: Job, loaded: Loaded, planned: Mapping[Path, Manifest]) -> Result:
    api = loaded.api
    uses = dependencies(job.uses, job.target, job.output, api, planned)
    bindings = targets.Bindings(api, loaded.profile, job.package, uses, job.upstream)
    project = targets.render(job.target, bindings)
    if api.language == "c++" and job.target in targets.LANGUAGES:
        project = with_shim(project, job, loaded)
    left_out = project.left_out(api)
    manifest = Manifest(
        target=job.target,
        name=api.name,
        version=bindings.version,
        library=api.library,
        package=job.package,
        ir_hash=loaded.ir_hash,
        files=sorted(project.files),
        types={
            each.name: fingerprint(each)
            for each in api.types
            if each.name not in left_out and not bindings.provider(each)
        },
    )
    output = Output(job.output, project.files, manifest)
    return Result(job, loaded, output, project.skipped, project.notes)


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
