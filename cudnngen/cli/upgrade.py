"""`cudnngen upgrade`."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import click

from cudnngen.cli.bindings import refuse_skips_if_strict, write
from cudnngen.cli.diff import Reporting, reporting_options
from cudnngen.cli.options import config_option, one
from cudnngen.config import find_config
from cudnngen.diff import Side, load_release
from cudnngen.errors import InputError, note
from cudnngen.generation import Job, plan
from cudnngen.output import remove_working_copies
from cudnngen.pins import Pins, jobs_in
from cudnngen.sources import Release
from cudnngen.sources.libraries import Library
from cudnngen.sources.shipped import shipped_release

JOINABLE_FORMATS = ("text", "markdown", "github")  # One report can follow another.


class Move(NamedTuple):
    pins: Pins
    title: str
    old: Release
    new: Release

    def sides(self) -> tuple[Side, Side]:
        options = self.pins.options(self.old)
        return load_release(self.old, options), load_release(self.new, options)


@click.command()
@click.argument("version", metavar="[NAME:]VERSION")
@click.argument("others", metavar="[NAME:VERSION]...", nargs=-1)
@config_option
@one("--from", "pinned", of="VERSION", help="The pin to move, if there are several.")
@click.option("--dry-run", is_flag=True, help="Show the diff, and change nothing.")
@reporting_options(fail_on="never")
def upgrade(
    version: str,
    others: Sequence[str],
    config: Path | None,
    pinned: str | None,
    dry_run: bool,
    reporting: Reporting,
) -> None:
    """Move cudnngen.toml to another release, and regenerate.

    It shows each library's diff first. Either every file changes or none does.
    """
    wanted = list(map(Release.of_argument, (version, *others)))
    if len({each.library for each in wanted}) < len(wanted):
        raise InputError("one library is named twice")
    if others and pinned:
        raise InputError("--from goes with one library", "move the others separately")
    if others and reporting.format not in JOINABLE_FORMATS:
        hint = "`cudnngen diff` writes the report of each"
        raise InputError(f"--format {reporting.format} goes with one library", hint)
    path = config or find_config()
    moves = [move_to(each, path, pinned) for each in wanted]
    reports = [reporting.report(*each.sides()) for each in moves]
    for report in reports:
        reporting.show(report)
    if any(map(reporting.fails, reports)):
        note(f"--fail-on {reporting.fail_on} stops the upgrade; nothing was changed")
        raise SystemExit(1)
    if dry_run:
        listed = " and ".join(str(each.new) for each in moves)
        note(f"nothing was changed; without --dry-run, {path} would pin {listed}")
    else:
        carry_out(moves, path)


def move_to(wanted: Release, path: Path, pinned: str | None) -> Move:
    pins = Pins(path, wanted.library)
    old = pins.choose(pinned)
    library = Library.named(wanted.library, pins.options(old).own_profile())
    new = shipped_release(wanted) or Release(
        library.name, library.find(wanted.version)[0]
    )
    return Move(pins, library.title, old, new)


def carry_out(moves: Sequence[Move], path: Path) -> None:
    text = path.read_bytes().decode()
    for pins, _, old, new in moves:
        text = pins.moved(old, new, text)
    jobs = jobs_in(text, path)
    try:
        results = plan(jobs)
    except InputError as error:
        raise error.with_hint(hint_of_others(jobs, moves)) from None
    refuse_skips_if_strict(results)
    changed = {each.new for each in moves if each.new != each.old}
    with redirect_stdout(sys.stderr):  # Standard output is the report alone.
        write(results, also={path.resolve(): text} if changed else {})
    remove_working_copies([path.resolve()])  # A killed run may have moved the pin.
    for _, title, old, new in moves:
        note(f"{path} {'already' if old == new else 'now'} pins {title} {new.version}")
    moved = (each for each in jobs if each.source.release in changed)
    if any(job.publication and job.publication.version for job in moved):
        note("note: raise the version in [bindings.publish] before you publish these")


def hint_of_others(jobs: Sequence[Job], moves: Sequence[Move]) -> str | None:
    """Libraries that share types may be unable to move one at a time."""
    pinned = {job.source.release.library for job in jobs if job.source.release}
    if len(pinned) == len(moves) or not any(job.uses or job.siblings for job in jobs):
        return None
    named = " ".join(str(each.new) for each in moves)
    return f"to move other libraries at the same time: upgrade {named} NAME:VERSION"
