"""`cudnngen report`."""

from contextlib import nullcontext
from pathlib import Path

import click

from cudnngen.cli import options
from cudnngen.diff import load_side
from cudnngen.errors import InputError, note
from cudnngen.recordings.replacement_advice import absent_from, for_deprecated
from cudnngen.recordings.summary_text import advised, sections
from cudnngen.recordings.timeline import timeline
from cudnngen.recordings.trace_reader import read_calls
from cudnngen.recordings.trace_summary import Summary


@click.command()
@click.argument("file", type=click.Path(path_type=Path, exists=True, dir_okay=False))
@options.one(
    "--against",
    of="VERSION",
    help="List the calls that this release, header or snapshot lacks; exit 1 if any.",
)
@options.one("--perfetto", of="FILE", help="Write a timeline, as Trace Event JSON.")
def report(file: Path, against: str | None, perfetto: Path | None) -> None:
    """Sum up a trace: calls, failures, memory, leaks and deprecated calls."""
    if perfetto and perfetto.exists() and perfetto.samefile(file):
        raise InputError(
            f"--perfetto {perfetto} is the trace itself", "name a new file"
        )
    other = None if against is None else load_side(against)
    summary = Summary()
    with timeline(perfetto) if perfetto else nullcontext() as events:
        for call in read_calls(file):
            summary.add(call)
            if events:
                events.add(call)
    successors = for_deprecated(summary.release, summary.deprecated)
    click.echo("\n\n".join(sections(summary, successors)))
    if not summary.total.calls:
        note("note: calls go unseen if a program links statically or uses dlsym")
    if other:
        absent = absent_from(other, summary.functions)
        click.echo(f"\n{advised(f'Not in {other.label}', summary, absent)}")
        if absent:
            raise SystemExit(1)
