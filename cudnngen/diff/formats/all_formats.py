"""The formats by name. Each is imported on use, so that plain text needs no Jinja."""

from pkgutil import resolve_name

from cudnngen.diff.change_report import Report

FORMATS = {
    "text": "text_format:as_text",
    "markdown": "page_formats:as_markdown",
    "html": "page_formats:as_html",
    "json": "machine_formats:as_json",
    "github": "machine_formats:as_github",
}


def render(report: Report, format_: str, everything: bool = False) -> str:
    """`everything` also lists the changes that a format would only count."""
    return str(resolve_name(f"{__package__}.{FORMATS[format_]}")(report, everything))
