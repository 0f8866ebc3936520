"""A report as text, for people and for programs."""

from importlib import import_module

from cudnngen.diff.report import Report

# Each is imported when it is used, so that plain text does not wait for Jinja.
FORMATS = {
    "text": "terminal",
    "markdown": "pages",
    "html": "pages",
    "json": "machines",
    "github": "machines",
}


def render(report: Report, format_: str, everything: bool = False) -> str:
    """`everything` lists what a format would fold into counts. Text is coloured."""
    module = import_module(f"{__name__}.{FORMATS[format_]}")
    text: str = getattr(module, f"as_{format_}")(report, everything)
    return text
