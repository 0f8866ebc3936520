"""`cudnngen record`."""

import os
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
@click.option("--gpu-time", is_flag=True, help="Also time each call on the GPU.")
@options.source_options
@click.argument("command", nargs=-1, required=True)
def record(
    output: Path, gpu_time: bool, source: Source, command: tuple[str, ...]
) -> None:
    """Run a command, and write each of its calls to the library to a file.

    The exit status is the command's.
    """
    traced_run.check_request(output, command)
    loaded = load(source, docs=False)
    bindings = Bindings(loaded.api, loaded.profile)
    settings = traced_run.preloading(traced_run.built_tracer(bindings))
    prefix = bindings.library.prefix
    settings[f"{prefix}_TRACE_FILE"] = traced_run.start_afresh(output)
    settings[f"{prefix}_TRACE_COMMAND"] = str(os.getpid())
    if gpu_time:
        settings[f"{prefix}_TRACE_GPU_TIME"] = "1"
    traced_run.become(command, settings)
