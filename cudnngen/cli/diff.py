"""`cudnngen diff`."""

import os
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any, Literal

import click

from cudnngen.cli.options import PATH, Command, many, one, stacked
from cudnngen.diff import Report, Side, load_side, report_on
from cudnngen.diff.formats.all_formats import FORMATS, render
from cudnngen.errors import InputError, warn
from cudnngen.sources import Source


@dataclass(frozen=True)
class Reporting:
    """The options that `diff` and `upgrade` share."""

    format: str
    all: bool
    scan: tuple[Path, ...]
    exclude: tuple[str, ...]
    fail_on: Literal["breaking", "warning", "never"]

    def report(self, old: Side, new: Side) -> Report:
        if self.exclude and not self.scan:
            raise InputError("--exclude needs a --scan to act on")
        report = report_on(old, new, self.scan, self.exclude)
        for each in report.uncompared:
            warn(f"{each.name} is not compared in full: {each.reason}")
        return report

    def show(self, report: Report) -> None:
        text = render(report, self.format, self.all)
        if self.format == "text":
            click.echo(text, nl=False, color=False if os.getenv("NO_COLOR") else None)
        else:  # A page says that it is UTF-8, whatever the locale.
            click.echo(text.encode(), nl=False)

    def fails(self, report: Report) -> bool:
        return self.fail_on != "never" and report.has_finding(self.fail_on)


def reporting_options(fail_on: str) -> Callable[[Command], Command]:
    """Adds the options of `Reporting`, and passes them on as one `reporting`."""

    def gather(command: Command) -> Command:
        @wraps(command)
        def with_reporting(**options: Any) -> None:
            chosen = {each.name: options.pop(each.name) for each in fields(Reporting)}
            command(reporting=Reporting(**chosen), **options)

        return with_reporting

    return stacked(
        click.option(
            "--format",
            type=click.Choice(list(FORMATS)),
            default="text",
            show_default=True,
            help="How to write the report.",
        ),
        click.option("--all", is_flag=True, help="List what is otherwise counted."),
        click.option(
            "--scan",
            metavar="PATH",
            type=PATH,
            multiple=True,
            help="Code to search for uses of what changes.",
        ),
        many("--exclude", of="GLOB", help="Files not to scan, as in .gitignore."),
        click.option(
            "--fail-on",
            type=click.Choice(["breaking", "warning", "never"]),
            default=fail_on,
            show_default=True,
            help="The mildest change, or with --scan use, that exits 1.",
        ),
        gather,
    )


@click.command()
@click.argument("old")
@click.argument("new")
@reporting_options(fail_on="breaking")
@one("--header", of="FILE", help="The header to read in a side that is a folder.")
@one("--language", of="c|c++", help="What the headers are written in. Default: c.")
@one("--kernels", of="FILE", help="CUTLASS kernels, whose functions are compared too.")
@many("-I", "--include-dir", of="DIR", help="A folder to search for headers.")
@many("-D", "--define", of="NAME[=VALUE]", help="A macro to define.")
@many("--include", of="FILE", help="A header to read first, without comparing it.")
@many("--bind", of="GLOB", help="The included files to compare as well.")
@many("--skip", of="NAME", help="A declaration to leave out; may be a glob.")
@one("--profile", of="FILE", help="What C cannot say about the library, as TOML.")
@one("--triple", of="TRIPLE", help="Read headers for this platform.")
def diff(old: str, new: str, reporting: Reporting, **options: Any) -> None:
    """Show what changes from OLD to NEW, and what that breaks.

    Each is a header, an include folder, a snapshot from `cudnngen ir`, a cuDNN
    release such as 8.9.7, or a CUTLASS release such as cutlass:4.2.0.
    """
    source = Source(**options)
    report = reporting.report(load_side(old, source), load_side(new, source))
    reporting.show(report)
    if reporting.fails(report):
        raise SystemExit(1)
