"""The releases of a library that cudnngen.toml pins, and moving one of them."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

from cudnngen.config import jobs_of, read_config
from cudnngen.errors import InputError
from cudnngen.generation import Job
from cudnngen.profiles import profile_named
from cudnngen.sources import Release, Source
from cudnngen.sources.releases import VERSION

BOM = "\ufeff"


class Pins:
    def __init__(self, path: Path, library: str) -> None:
        self.path, self.library = path, library
        # By version, a source that is pinned to it.
        self.sources = {
            job.source.release.version: job.source
            for job in read_config(path)
            if job.source.release and job.source.release.library == library
        }

    def choose(self, wanted: str | None) -> Release:
        """The pin to move. A project may keep bindings for several releases."""
        listed = " and ".join(self.sources)
        if not self.sources:
            title = profile_named(self.library).title or self.library
            hint = (
                "to move another library's pin, write NAME:VERSION; to add this one, "
                f'give a [[bindings]] table the line release = "{self.library}:VERSION"'
            )
            raise InputError(f"{self.path} pins no {title} release", hint)
        if wanted is None and len(self.sources) > 1:
            hint = "--from VERSION says which to move"
            raise InputError(f"{self.path} pins {listed}", hint)
        version = (wanted or "latest").removeprefix(f"{self.library}:")
        if VERSION.fullmatch(version) and (
            chosen := Release(self.library, version).newest_of(self.sources)
        ):
            return Release(self.library, chosen)
        raise InputError(f"--from {wanted}: {self.path} pins {listed}")

    def options(self, pin: Release) -> Source:
        """What it takes to find releases of the library, which may be a profile."""
        if profile_named(self.library).releases:
            return Source()
        return Source(profile=self.sources[pin.version].profile)

    def moved(self, old: Release, new: Release, text: str) -> str:
        """The file's text with the pin moved, and every other byte the same."""
        document = tomlkit.parse(text.removeprefix(BOM))
        for table in document["bindings"]:
            for holder, key, prefix in self.places(table):
                if holder[key] in [prefix + v + old.version for v in ("", "v", "V")]:
                    is_literal = holder[key].as_string().startswith("'")
                    holder[key] = tomlkit.string(
                        prefix + new.version, literal=is_literal
                    )
        return BOM * text.startswith(BOM) + document.as_string()

    def places(self, table: Any) -> Iterator[tuple[Any, str | int, str]]:
        """Where a pin may stand: a table or a list, a key, and what precedes it."""
        named = f"{self.library}:"
        if self.library in table:
            yield table, self.library, ""
        for key in table.keys() & {"release", "releases", "against"}:
            if isinstance(value := table[key], list):
                yield from ((value, index, named) for index in range(len(value)))
            else:
                yield table, key, named


def jobs_in(text: str, path: Path) -> list[Job]:
    return jobs_of(tomllib.loads(text.removeprefix(BOM)), path)
