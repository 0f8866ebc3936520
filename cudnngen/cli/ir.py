"""`cudnngen ir`."""

from pathlib import Path

import click

from cudnngen.cli.bindings import note_copied_comments, warn_skipped
from cudnngen.cli.options import declared, one, source_options
from cudnngen.errors import InputError
from cudnngen.generation import Job
from cudnngen.ir import snapshot
from cudnngen.output import commit
from cudnngen.sources import Source, load


@click.command()
@source_options
@one("-o", "--output", of="FILE", help="Default: standard output.")
@declared(Job, "no_docs")
def ir(source: Source, output: Path | None, no_docs: bool) -> None:
    """Write a snapshot of the API, as JSON."""
    loaded = load(source, docs=not no_docs)
    warn_skipped(loaded.api.skipped)
    text = snapshot.dumps(loaded.api)
    if output is None or output in (Path("-"), Path("/dev/stdout")):
        click.echo(text, nl=False)
    elif output.is_fifo() or output.is_char_device():
        output.write_text(text, "utf-8")
    else:
        check_replaceable(output)
        commit({output.resolve(): text})
    note_copied_comments([loaded])


def check_replaceable(path: Path) -> None:
    """Refuse to overwrite anything but a snapshot, so that a typo costs no file."""
    if not path.exists():
        return
    if not path.is_file():
        raise InputError(f"{path} is not a regular file", "-o names the file to write")
    content = path.read_bytes()
    if content.strip() and b'"declarations": [' not in content:
        raise InputError(f"{path} exists and is not a snapshot", "choose another -o")
