"""`cudnngen profile`."""

from pathlib import Path

import click

from cudnngen.cli.bindings import warn_skipped
from cudnngen.cli.options import one, source_options
from cudnngen.drafting import draft_of, raw_only_listing, safe_listing
from cudnngen.errors import InputError
from cudnngen.output import STANDARD_OUTPUT, check_replaceable, commit
from cudnngen.sources import Source, load


@click.command()
@source_options
@one("-o", "--output", of="FILE", help="Default: standard output.")
@click.option(
    "--raw-only",
    is_flag=True,
    help="List each raw-only function, with the lines that would cover it.",
)
@click.option("--safe", is_flag=True, help="List the functions that are safe in Rust.")
def profile(source: Source, output: Path | None, raw_only: bool, safe: bool) -> None:
    """Draft a profile for a header, or review the checked layer that one gives."""
    if raw_only and safe:
        raise InputError("--raw-only and --safe are two lists; ask for one")
    loaded = load(source, docs=False)
    if raw_only or safe:
        listing = raw_only_listing if raw_only else safe_listing
        text = listing(loaded.api, loaded.profile)
    else:
        warn_skipped(loaded.api.skipped)
        text = draft_of(loaded.api, source)
    if output is None or output in STANDARD_OUTPUT:
        click.echo(text, nl=False)
    else:
        # A draft that differs may hold the user's review.
        def is_same(path: Path) -> bool:
            return path.read_bytes() == text.encode()

        check_replaceable(output, "what this command writes", is_same, "-o")
        commit({output.resolve(): text})
