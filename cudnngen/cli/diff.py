"""`cudnngen diff`."""

import os
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal

import click

from cudnngen.cli.options import Decorator, choice, declared, gathered, one, stacked
from cudnngen.diff import Report, Side, load_side, report_on
from cudnngen.errors import InputError, warn
from cudnngen.options import flag, many, options_of
from cudnngen.sources import Source
from cudnngen.sources.unmatched import warn_of_unmatched

# Each is imported on use, so that plain text needs no Jinja.
FORMATS = {
    "text": "text_format:as_text",
    "markdown": "page_formats:as_markdown",
    "html": "page_formats:as_html",
    "json": "machine_formats:as_json",
    "github": "machine_formats:as_github",
}


@dataclass(frozen=True)
class Reporting:
    """The options that `diff` and `upgrade` share."""

    format: str = choice(list(FORMATS), "How to write the report.")
    all: bool = flag("List the changes that are otherwise only counted.")
    scan: tuple[Path, ...] = many("PATH", "Code to search for uses of what changes.")
    exclude: tuple[str, ...] = many("GLOB", "Files not to scan, as in .gitignore.")
    fail_on: Literal["breaking", "warning", "never"] = choice(
        ["breaking", "warning", "never"],
        "Exit 1 for a change this severe, or with --scan for a use of one.",
    )

    def report(self, old: Side, new: Side) -> Report:
        if self.exclude and not self.scan:
            raise InputError("--exclude needs a --scan to act on")
        report = report_on(old, new, self.scan, self.exclude)
        for each in report.uncompared:
            warn(f"{each.name} is not compared in full: {each.reason}")
        return report

    def show(self, report: Report) -> None:
        render = resolve_name(f"cudnngen.diff.formats.{FORMATS[self.format]}")
        text = render(report, self.all)
        if self.format == "text":
            click.echo(text, nl=False, color=False if os.getenv("NO_COLOR") else None)
        else:  # The other formats are UTF-8 in every locale.
            click.echo(text.encode(), nl=False)

    def fails(self, report: Report) -> bool:
        return self.fail_on != "never" and report.has_finding(self.fail_on)


def reporting_options(fail_on: str) -> Decorator:
    """Adds the options of `Reporting`, and passes them on as one `reporting`."""
    options = declared(
        Reporting, *options_of(Reporting), format="text", fail_on=fail_on
    )
    return stacked(options, gathered(Reporting, "reporting"))


@click.command()
@click.argument("old")
@click.argument("new")
@reporting_options(fail_on="breaking")
@one("--header", of="FILE", help="The header to read in a side that is a folder.")
@declared(Source, "language", "kernels", "include_dir", "define", "include")
@declared(Source, "bind", "skip", "profile", "triple")
@gathered(Source, "source")
def diff(old: str, new: str, reporting: Reporting, source: Source) -> None:
    """Show what changes from OLD to NEW, and what that breaks.

    Each is a header, an include folder, a snapshot from `cudnngen ir`, or a release
    such as cudnn:8.9.7 or cutlass:4.2.0. A version alone is cuDNN's.
    """
    sides = load_side(old, source), load_side(new, source)
    warn_of_unmatched(source, *(each.loaded for each in sides))
    report = reporting.report(*sides)
    reporting.show(report)
    if reporting.fails(report):
        raise SystemExit(1)
