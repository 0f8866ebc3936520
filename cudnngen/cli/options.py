"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from cudnngen.errors import InputError
from cudnngen.sources import Source

Command = Callable[..., None]


class NamedPath(click.Path):
    """An empty path is most likely an unset variable, and must not mean `.`."""

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Any:
        if value == "" and param:
            raise InputError(f"{param.opts[-1]} is empty", "`.` names this folder")
        return super().convert(value, param, ctx)


PATH = NamedPath(path_type=Path, readable=False)


def one(*names: str, of: str, help: str) -> Callable[[Command], Command]:
    is_path = of in ("FILE", "DIR")
    return click.option(*names, metavar=of, type=PATH if is_path else str, help=help)


def many(*names: str, of: str, help: str) -> Callable[[Command], Command]:
    type_ = PATH if of in ("FILE", "DIR") else str
    return click.option(*names, metavar=of, type=type_, multiple=True, help=help)


def stacked(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


SOURCE_OPTIONS = stacked(
    one(
        "--header", of="FILE", help="The header to read. Default: the installed cuDNN."
    ),
    one("--cudnn", of="VERSION", help="A cuDNN release: 9.19, 8.9.7 or latest."),
    one("--cutlass", of="VERSION", help="A CUTLASS release: 4.2.0, 3.8 or latest."),
    one("--kernels", of="FILE", help="The CUTLASS kernels to bind, as TOML."),
    one("--language", of="c|c++", help="What --header is written in. Default: c."),
    one("--snapshot", of="FILE", help="A file written by `cudnngen ir`."),
    many("-I", "--include-dir", of="DIR", help="A folder to search for headers."),
    many("-D", "--define", of="NAME[=VALUE]", help="A macro to define."),
    many("--include", of="FILE", help="A header to read first, without binding it."),
    many("--bind", of="GLOB", help="The included files to bind as well."),
    many("--skip", of="NAME", help="A declaration to leave out; may be a glob."),
    one("--profile", of="FILE", help="What C cannot say about the library, as TOML."),
    one("--triple", of="TRIPLE", help="Read it for this platform, not this machine."),
    one("--name", of="NAME", help="Gives NAME-sys, cudnngen.NAME and NAME_sys."),
    one("--lib", of="NAME", help="The library to load: foo for libfoo.so."),
)
no_docs_option = click.option(
    "--no-docs", is_flag=True, help="Leave out the header's comments."
)
check_option = click.option(
    "--check", is_flag=True, help="Write nothing; exit 1 if the output is stale."
)
config_option = one(
    "--config", of="FILE", help="Default: cudnngen.toml, in this folder or above."
)


def source_options(command: Command) -> Command:
    """Adds the SOURCE options, and passes them on as one `source`."""

    @wraps(command)
    def with_source(**options: Any) -> None:
        chosen = {each.name: options.pop(each.name) for each in fields(Source)}
        command(source=Source(**chosen), **options)

    return SOURCE_OPTIONS(with_source)
