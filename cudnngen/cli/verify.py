"""`cudnngen verify`."""

import sys
from pathlib import Path

import click

from cudnngen import verify as verification
from cudnngen.cli.options import PATH, config_option, declared, source_options
from cudnngen.config import find_config, read_config
from cudnngen.errors import InputError
from cudnngen.generation import Job
from cudnngen.sources import Source


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@source_options
@declared(Job, "uses")
@click.option("--gpu", is_flag=True, help="Also run a real computation on the GPU.")
@config_option
def verify(
    folder: Path, source: Source, uses: tuple[Path, ...], gpu: bool, config: Path | None
) -> None:
    """Check the bindings in DIR against the C compiler.

    Builds them, then compares every constant, layout and call with what the compiler
    makes of the original header: the one named here, else the one in cudnngen.toml.
    Exits 1 on any mismatch.
    """
    jobs = listed_jobs(config) if config or source == Source() else []
    failed = False
    for subject in list(verification.find_subjects(folder, source, uses, jobs)):
        report = verification.verify(subject, gpu=gpu)
        click.echo(report)
        failed |= bool(report.mismatches)
    sys.exit(int(failed))


def listed_jobs(config: Path | None) -> list[Job]:
    try:
        path = config or find_config()
    except InputError:
        return []
    return read_config(path)
