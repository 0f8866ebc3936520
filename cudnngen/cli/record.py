"""`cudnngen record`."""

from pathlib import Path

import click

from cudnngen.cli import options
from cudnngen.recordings import traced_run
from cudnngen.sources import Source, load
from cudnngen.targets import Bindings


@click.command(context_settings={"allow_interspersed_args": False})
@options.one(
    "-o", "--output", of="FILE", required=True, help="The trace to write or replace."
)
@options.source_options
@click.argument("command", nargs=-1, required=True)
def record(output: Path, source: Source, command: tuple[str, ...]) -> None:
    """Run a command, and write each of its calls to the library to a file.

    The exit status is the command's.
    """
    traced_run.check_request(output, command)
    loaded = load(source, docs=False)
    bindings = Bindings(loaded.api, loaded.profile)
    settings = traced_run.preloading(traced_run.built_tracer(bindings))
    settings[f"{bindings.library.prefix}_TRACE_FILE"] = traced_run.start_afresh(output)
    traced_run.become(command, settings)
