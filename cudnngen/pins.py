"""The releases that cudnngen.toml pins, and the file with one of them moved."""

import tomllib
from pathlib import Path

import tomlkit

from cudnngen.config import jobs_of, read_config
from cudnngen.errors import InputError
from cudnngen.generation import Job
from cudnngen.sources.releases import RELEASE, newest_match
from cudnngen.tomlfile import Table

KEY = "cudnn"
BOM = "\ufeff"


class Pins:
    def __init__(self, path: Path) -> None:
        self.path = path
        pinned = (job.source.cudnn for job in read_config(path))
        self.versions = list(dict.fromkeys(filter(None, pinned)))

    def choose(self, wanted: str | None) -> str:
        """A project may keep bindings for two releases, and means to move only one."""
        listed = " and ".join(self.versions)
        if not self.versions:
            hint = f'give a [[bindings]] table a line such as {KEY} = "9.19.0.56"'
            raise InputError(f"{self.path} pins no cuDNN release", hint)
        if wanted is None and len(self.versions) > 1:
            hint = "--from VERSION says which to move"
            raise InputError(f"{self.path} pins {listed}", hint)
        wanted = wanted or self.versions[0]
        chosen = RELEASE.fullmatch(wanted) and newest_match(wanted, self.versions)
        if not chosen:
            raise InputError(f"--from {wanted}: {self.path} pins {listed}")
        return chosen

    def moved(self, old: str, new: str) -> str:
        """The file's text, the same in every other byte."""
        text = self.path.read_bytes().decode()
        document = tomlkit.parse(text.removeprefix(BOM))
        for table in document["bindings"]:
            if table.get(KEY) == old:
                is_literal = table[KEY].as_string().startswith("'")
                table[KEY] = tomlkit.string(new, literal=is_literal)
        return BOM * text.startswith(BOM) + document.as_string()

    def jobs(self, text: str) -> list[Job]:
        config = Table(tomllib.loads(text.removeprefix(BOM)), str(self.path))
        return jobs_of(config, self.path.parent)
