"""The command of each target, such as `cudnngen rust`, and running its jobs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import click

from cudnngen import output
from cudnngen.cli import options
from cudnngen.errors import note, warn
from cudnngen.generation import Job, Result, plan
from cudnngen.ir import Api, Skipped
from cudnngen.options import options_of
from cudnngen.profiles.reading import is_builtin
from cudnngen.sources import Loaded
from cudnngen.targets.registry import LANGUAGES, TARGETS, takes_option

NOTICE_BYTES = 2000


def target_command(target: str) -> click.Command:
    own = [name for name in options_of(Job) if takes_option(target, name)]

    @click.command(target, help=TARGETS[target].summary)
    @options.source_options
    @options.declared(Job, *own, output=f"generated/{target}")
    @options.check_option
    def command(check: bool, **job: Any) -> None:
        run([Job(target=target, **job)], check)

    return command


def run(jobs: Sequence[Job], check: bool) -> None:
    results = plan(jobs)
    refuse_skips_if_strict(results)
    if check:
        report_staleness(results)
    else:
        write(results)


def refuse_skips_if_strict(results: Sequence[Result]) -> None:
    warn_skipped(each for result in results for each in result.skipped)
    if any(result.job.strict and result.skipped for result in results):
        note("error: --strict allows nothing to be skipped, so nothing was written")
        note("hint: --skip NAME leaves a declaration out on purpose")
        raise SystemExit(1)


def write(results: Sequence[Result], also: output.Changes | None = None) -> None:
    output.write([result.output for result in results], also)
    note_copied_comments(r.loaded for r in results if r.job.target in LANGUAGES)
    for text in dict.fromkeys(text for r in results for text in publishing_faults(r)):
        warn(text)
    for text in dict.fromkeys(text for result in results for text in result.notes):
        note(f"note: {text}")
    for result in results:
        manifest, summary = result.output.manifest, contents(result.loaded.api)
        package = f"{manifest.distribution or manifest.name} {manifest.version}"
        click.echo(f"{result.job.output}: {package} ({summary})")


def report_staleness(results: Sequence[Result]) -> None:
    stale = False
    for result in results:
        changes = result.output.changes()
        stale = stale or bool(changes)
        for path, text in changes.items():
            state = "stale" if path.exists() else "missing"
            click.echo(f"{'left over' if text is None else state}: {path}")
        if not changes:
            click.echo(f"{result.job.output} is current")
    if stale:
        raise SystemExit(1)


def warn_skipped(skipped: Iterable[Skipped]) -> None:
    for line in dict.fromkeys(map(str, skipped)):
        warn(line)


def note_copied_comments(sources: Iterable[Loaded]) -> None:
    if any(map(holds_nvidia_comments, sources)):
        note(
            "note: NVIDIA's comment text is copied into the output, under NVIDIA's "
            "licence; --no-docs leaves it out"
        )


def publishing_faults(result: Result) -> Iterator[str]:
    if publication := result.job.publication:
        name = publication.name or result.loaded.api.name
        if holds_nvidia_comments(result.loaded):
            yield (
                f"{name} is set up for publishing, but holds NVIDIA's comments, which "
                "your licence does not cover; no-docs = true leaves them out"
            )
        if is_builtin(profile := result.loaded.profile) and name == profile.name:
            yield (
                f"{name} would be published as {name}-sys, a name that others may "
                "already hold; choose your own with name in [bindings.publish]"
            )
        if missing := publication.missing_keys():
            yield f"registries will ask {name} for: {', '.join(missing)}"


def holds_nvidia_comments(loaded: Loaded) -> bool:
    items = (*loaded.api.declarations, *loaded.api.enumerators)
    if not any(each.doc for each in items):
        return False
    if loaded.profile.proprietary or loaded.header is None:
        return loaded.profile.proprietary
    with loaded.header.path.open("rb") as file:
        return b"NVIDIA" in file.read(NOTICE_BYTES)


def contents(api: Api) -> str:
    counts = {
        "function": len(api.functions),
        "enum": sum(not each.foreign for each in api.enums),
        "struct": sum(not each.foreign for each in api.records),
        "constant": len(api.constants),
        "macro": len(api.macros) + len(api.initializers),
        "variable": len(api.variables),
    }
    return ", ".join(f"{n} {kind}{'s' * (n != 1)}" for kind, n in counts.items() if n)
