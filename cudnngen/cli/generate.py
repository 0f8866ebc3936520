"""`cudnngen generate`."""

from pathlib import Path

import click

from cudnngen.cli.bindings import run
from cudnngen.cli.options import PATH, check_option, config_option
from cudnngen.config import find_config, read_config
from cudnngen.errors import InputError
from cudnngen.output import remove_working_copies


@click.command()
@click.argument("folders", metavar="[DIR]...", type=PATH, nargs=-1)
@config_option
@check_option
def generate(folders: tuple[Path, ...], config: Path | None, check: bool) -> None:
    """Write everything that cudnngen.toml lists, or only the projects in each DIR."""
    path = config or find_config()
    jobs = read_config(path)
    for folder in folders:
        if not any(is_in(job.output, folder) for job in jobs):
            raise InputError(f"{path} lists no project in {folder}")
    if folders:
        jobs = [job for job in jobs if any(is_in(job.output, each) for each in folders)]
    run(jobs, check)
    if not check:
        remove_working_copies([path.resolve()])  # Those of a killed `upgrade`.


def is_in(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())
