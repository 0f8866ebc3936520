"""The command of each target, such as `cudnngen rust`, and running its jobs."""

from collections.abc import Sequence
from typing import Any

import click

from cudnngen import output
from cudnngen.cli import options
from cudnngen.cli.reporting import contents, note_copied_comments, warn_skipped
from cudnngen.errors import note
from cudnngen.generation import Job, Result, plan
from cudnngen.options import options_of
from cudnngen.targets.registry import LANGUAGES, TARGETS, takes_option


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
    for text in dict.fromkeys(text for result in results for text in result.notes):
        note(f"note: {text}")
    for result in results:
        manifest, summary = result.output.manifest, contents(result.loaded.api)
        package = f"{manifest.name} {manifest.version}"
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
