"""`cudnngen ir`."""

import codecs
from pathlib import Path

import click

from cudnngen.cli.bindings import note_copied_comments, warn_skipped
from cudnngen.cli.options import declared, one, source_options
from cudnngen.generation import Job
from cudnngen.ir import snapshot
from cudnngen.output import STANDARD_OUTPUT, check_replaceable, commit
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
    if output is None or output in STANDARD_OUTPUT:
        click.echo(text, nl=False)
    elif output.is_fifo() or output.is_char_device():
        output.write_text(text, "utf-8")
    else:
        check_replaceable(output, "a snapshot", is_snapshot, "-o")
        commit({output.resolve(): text})
    note_copied_comments([loaded])


def is_snapshot(path: Path) -> bool:
    """It may be damaged, as after a merge, or blank."""
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8).strip()
    return not content or (content[:1] == b"{" and b'"declarations": [' in content)
