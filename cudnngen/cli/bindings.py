"""`cudnngen rust`, `java`, `python` and `generate`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from cudnngen import output
from cudnngen.cli import options
from cudnngen.cli.reporting import contents, note_copied_comments, warn_skipped
from cudnngen.config import find_config, read_config
from cudnngen.errors import note
from cudnngen.generation import Job, Result, plan


def target_command(
    target: str, summary: str, *extra: Callable[[options.Command], options.Command]
) -> click.Command:
    @click.command(target, help=summary)
    @options.source_options
    @click.option(
        "-o",
        "--output",
        metavar="DIR",
        type=options.PATH,
        default=f"generated/{target}",
        show_default=True,
        help="The root of the project to write.",
    )
    @options.many("--uses", of="DIR", help="Generated bindings to import types from.")
    @options.stacked(*extra)
    @options.no_docs_option
    @click.option("--strict", is_flag=True, help="Exit 1 if anything is skipped.")
    @options.check_option
    def command(check: bool, **job: Any) -> None:
        run([Job(target=target, **job)], check)

    return command


rust = target_command("rust", "Write a Rust -sys crate.")
python = target_command("python", "Write a Python ctypes package.")
java = target_command(
    "java",
    "Write a JavaCPP preset and its Maven project.",
    options.one("--package", of="NAME", help="Default: cudnngen.NAME."),
    click.option(
        "--upstream",
        is_flag=True,
        help="Write only a preset over the original headers, as JavaCPP's presets do.",
    ),
)


@click.command()
@options.config_option
@options.check_option
def generate(config: Path | None, check: bool) -> None:
    """Write everything that cudnngen.toml lists."""
    run(read_config(config or find_config()), check)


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
    note_copied_comments(r.loaded for r in results if r.job.target != "trace")
    for text in dict.fromkeys(text for result in results for text in result.notes):
        note(f"note: {text}")
    for result in results:
        manifest = result.output.manifest
        summary = contents(result.loaded.api)
        click.echo(
            f"{result.job.output}: {manifest.name} {manifest.version} ({summary})"
        )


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
