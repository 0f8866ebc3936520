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
from cudnngen.pins import Pins
from cudnngen.sources.releases import release_header
from cudnngen.sources.shipped import shipped_release


@click.command()
@click.argument("version")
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
    """Move cudnngen.toml to another cuDNN release, and regenerate.

    Shows the diff first. Either every file changes or none does.
    """
    pins = Pins(config or find_config())
    old = pins.choose(pinned)
    new = shipped_release(version) or release_header(version)[0]
    report = reporting.report(load_release(old), load_release(new))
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
    note(f"{pins.path} {'already' if old == new else 'now'} pins cuDNN {new}")
