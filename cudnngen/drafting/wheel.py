"""Guesses from the installed wheel that a header is part of."""

from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from msgspec import ValidationError

from cudnngen.drafting.toml_text import TOP, Guess, Value, some
from cudnngen.ir import Api
from cudnngen.profiles.sections import ReleasesSection
from cudnngen.schema import convert
from cudnngen.sources import Source
from cudnngen.sources.releases import VERSION


def wheel_guesses(api: Api, source: Source) -> Iterator[Guess]:
    header = source.header.absolute() if source.header else None
    if header is None or (found := wheel_with(header)) is None:
        return
    wheel, site, files = found
    # NVIDIA's wheels share one folder, where an #include "..." finds the others' files.
    if strangers := [each.name for each in api.paths if each.absolute() not in files]:
        advice = (
            f"These files are bound, but are not in {wheel.name}: {some(strangers)}. "
            f"If they are another library's, draft again with --bind '{header.stem}*'."
        )
        yield Guess(TOP, advice, {}, is_certain=True)
    if not VERSION.fullmatch(wheel.version):
        return
    numbers = wheel.version.split(".")
    layout: dict[str, Value] = {
        "root": header.parent.relative_to(site).as_posix(),
        "header": header.name,
        "exact_numbers": len(numbers),
    }
    if source.against:
        layout["needs"] = {numbers[0]: list(map(str, source.against))}
    try:
        convert(layout, ReleasesSection)
    except ValidationError:  # As for a space in the path, or cudart:latest.
        return
    keys = {f"releases.{key}": value for key, value in layout.items()}
    evidence = (
        f"the header is from {wheel.name} {wheel.version}. With these and the name, "
        "--release finds or downloads it."
    )
    yield Guess(TOP, evidence, {"wheels": [wheel.name], **keys})


def wheel_with(header: Path) -> tuple[Distribution, Path, set[Path]] | None:
    """With the folder that it is installed in, and its files."""
    for site in header.parents:
        for wheel in distributions(path=[str(site)]):
            files = {site / each for each in wheel.files or ()}
            if header in files:
                return wheel, site, files
    return None
