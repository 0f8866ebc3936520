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
from cudnngen.recordings.replacement_advice import absent_from, for_deprecated
from cudnngen.recordings.summary_text import advised, sections
from cudnngen.recordings.timeline import Timeline, timeline
from cudnngen.recordings.trace_reader import Call, read_trace
from cudnngen.recordings.trace_summary import Summary
from cudnngen.recordings.wording import Wording

UNSEEN = (
    "Either the program did not use the library, or it links it statically, or it "
    "runs where LD_PRELOAD does not reach, such as in a container"
)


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
    if not summary.total.calls:
        warn(f"{file} holds no calls. {UNSEEN}")
    if other and not summary.total.calls:
        click.echo(f"\nNothing can be checked against {other.label}")
        raise SystemExit(1)
    if other:
        absent = absent_from(other, summary.functions)
        click.echo(f"\n{advised(f'Not in {other.label}', summary, absent)}")
        if absent:
            raise SystemExit(1)


def summed_up(file: Path, perfetto: Path | None, given: Path | None) -> Summary:
    lines = read_trace(file)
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
        for line in chain(first, lines):
            for taker in takers:
                if isinstance(line, Call):
                    taker.add(line)
                else:
                    taker.add_timing(line)
    return summary
