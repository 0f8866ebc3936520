"""Jinja, set up the one way that all templates use it."""

import os
from collections.abc import Callable
from contextlib import suppress

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from cudnngen import ir
from cudnngen.resources import cache_folder, shipped


class CompiledTemplates(FileSystemBytecodeCache):
    """Compiling a template costs more than rendering it. A broken cache is ignored."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            os.makedirs(self.directory, exist_ok=True)
            super().dump_bytecode(bucket)


COMPILED = CompiledTemplates(str(cache_folder() / "templates"))


class Templates:
    """One folder of `templates/`, with the filters that its templates may use."""

    def __init__(self, folder: str, **filters: Callable[..., object]) -> None:
        self.folder = shipped("templates") / folder
        self.environment = Environment(
            loader=FileSystemLoader(self.folder),
            bytecode_cache=COMPILED,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self.environment.filters.update(filters)
        self.environment.tests.update(
            enum=lambda item: isinstance(item, ir.Enum),
            opaque=lambda item: isinstance(item, ir.Opaque),
            record=lambda item: isinstance(item, ir.Record),
            typedef=lambda item: isinstance(item, ir.Typedef),
        )

    def render(self, template: str, /, **context: object) -> str:
        return self.environment.get_template(f"{template}.jinja").render(context)

    def verbatim(self, name: str) -> str:
        """A file that is copied as it is, such as the source of a loader."""
        return (self.folder / name).read_text(encoding="utf-8")
