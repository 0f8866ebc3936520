"""`cudnngen report`."""

from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

import click

from cudnngen.cli import options
from cudnngen.diff import load_side
from cudnngen.errors import InputError, warn
from cudnngen.profiles import DEFAULT_LIBRARY, profile_named
from cudnngen.profiles.reading import chosen_profile
from cudnngen.recordings.descriptors import Descriptors
from cudnngen.recordings.replacement_advice import absent_from, for_deprecated
from cudnngen.recordings.summary_text import advised, sections
from cudnngen.recordings.timeline import Timeline, timeline
from cudnngen.recordings.trace_reader import Call, read_lines, with_timings
from cudnngen.recordings.trace_summary import Summary
from cudnngen.recordings.wording import Wording


@click.command()
@click.argument("file", type=click.Path(path_type=Path, exists=True, dir_okay=False))
@options.one(
    "--against",
    of="VERSION",
    help="List the calls that this release, header or snapshot lacks; exit 1 if any.",
)
@options.one("--perfetto", of="FILE", help="Write a timeline, as Trace Event JSON.")
@options.one(
    "--profile", of="FILE", help="The profile that names graphs. Default: the trace's."
)
def report(
    file: Path, against: str | None, perfetto: Path | None, profile: Path | None
) -> None:
    """Sum up a trace: layers, calls, failures, memory, leaks and deprecated calls."""
    if perfetto and perfetto.exists() and perfetto.samefile(file):
        raise InputError(
            f"--perfetto {perfetto} is the trace itself", "name a new file"
        )
    other = None if against is None else load_side(against)
    summary = summed_up(file, perfetto, profile)
    successors = for_deprecated(summary.release, summary.deprecated)
    click.echo("\n\n".join(sections(summary, successors)))
    if summary.gap:
        warn(f"{file} {summary.gap}")
    if other is None:
        return
    absent = absent_from(other, summary.functions)
    if summary.gap and not absent:
        click.echo(f"\nNothing can be checked against {other.label}")
    else:
        click.echo(f"\n{advised(f'Not in {other.label}', summary, absent)}")
    if absent or summary.gap:
        raise SystemExit(1)


def summed_up(file: Path, perfetto: Path | None, given: Path | None) -> Summary:
    lines = read_lines(file)
    first = list(islice(lines, 1))
    library = next((each.library for each in first if isinstance(each, Call)), None)
    profile = (
        chosen_profile(given) if given else profile_named(library or DEFAULT_LIBRARY)
    )
    profile.require("trace")
    summary = Summary(Wording(profile.trace.report))
    with ExitStack() as stack:
        takers: list[Summary | Timeline] = [summary]
        if perfetto:
            takers.append(stack.enter_context(timeline(perfetto, summary.wording)))
        explain = Descriptors(profile.trace).explain
        for line in with_timings(chain(first, lines), explain):
            for taker in takers:
                if isinstance(line, Call):
                    taker.add(line)
                else:
                    taker.add_timing(line)
    return summary
