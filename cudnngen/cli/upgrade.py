"""`cudnngen upgrade`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from cudnngen.cli.bindings import refuse_skips_if_strict, write
from cudnngen.cli.diff import Reporting, reporting_options
from cudnngen.cli.options import config_option, one
from cudnngen.config import find_config
from cudnngen.diff import load_release
from cudnngen.errors import note
from cudnngen.generation import plan
from cudnngen.output import remove_working_copies
from cudnngen.pins import Pins
from cudnngen.sources import Release
from cudnngen.sources.libraries import Library
from cudnngen.sources.shipped import shipped_release


@click.command()
@click.argument("version", metavar="[NAME:]VERSION")
@config_option
@one("--from", "pinned", of="VERSION", help="The pin to move, if there are several.")
@click.option("--dry-run", is_flag=True, help="Show the diff, and change nothing.")
@reporting_options(fail_on="never")
def upgrade(
    version: str,
    config: Path | None,
    pinned: str | None,
    dry_run: bool,
    reporting: Reporting,
) -> None:
    """Move cudnngen.toml to another release, and regenerate.

    It shows the diff first. Either every file changes or none does.
    """
    wanted = Release.of_argument(version)
    pins = Pins(config or find_config(), wanted.library)
    old = pins.choose(pinned)
    options = pins.options(old)
    library = Library.named(wanted.library, options.own_profile())
    new = shipped_release(wanted) or Release(
        library.name, library.find(wanted.version)[0]
    )
    report = reporting.report(load_release(old, options), load_release(new, options))
    reporting.show(report)
    if reporting.fails(report):
        note(f"--fail-on {reporting.fail_on} stops the upgrade; nothing was changed")
        raise SystemExit(1)
    if dry_run:
        note(f"nothing was changed; without --dry-run, {pins.path} would pin {new}")
        return
    text = pins.moved(old, new)
    results = plan(pins.jobs(text))
    refuse_skips_if_strict(results)
    with redirect_stdout(sys.stderr):  # Standard output is the report alone.
        write(results, also={} if old == new else {pins.path.resolve(): text})
    remove_working_copies([pins.path.resolve()])  # A killed run may have moved the pin.
    state = "already" if old == new else "now"
    note(f"{pins.path} {state} pins {library.title} {new.version}")
    moved = (each.job for each in results if each.job.source.release == new != old)
    if any(job.publication and job.publication.version for job in moved):
        note("note: raise the version in [bindings.publish] before you publish these")
