"""Options that several commands share, and click's form of the declared ones."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from cudnngen.errors import InputError
from cudnngen.options import Option, kind_of, options_of, spelled
from cudnngen.sources import Source

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


class NamedPath(click.Path):
    """Refuses an empty path, which is most likely an unset variable and not `.`."""

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Any:
        if value == "" and param:
            raise InputError(f"{param.opts[-1]} is empty", "`.` names this folder")
        return super().convert(value, param, ctx)


PATH = NamedPath(path_type=Path, readable=False)


def click_option(option: Option, *names: str, **settings: Any) -> Decorator:
    if option.value is None:
        return click.option(*names, is_flag=True, help=option.help)
    return click.option(
        *names,
        metavar=option.value,
        type=PATH if option.kind is Path else option.kind,
        multiple=option.repeats,
        help=option.help,
        **settings,
    )


def one(*names: str, of: str, help: str, **settings: Any) -> Decorator:
    return click_option(Option(help, of, kind_of(of)), *names, **settings)


def choice(values: list[str], help: str) -> Any:
    """A field for `declared`, like those of `cudnngen.options`."""
    return Option(help, f"[{'|'.join(values)}]", click.Choice(values)).as_field(None)


def declared(holder: type, *names: str, **defaults: Any) -> Decorator:
    """The options that the dataclass declares under these names."""
    decorators = []
    for name in names:
        option = options_of(holder)[name]
        flags = filter(
            None, [option.short and f"-{option.short}", f"--{spelled(name)}"]
        )
        default = {"default": defaults[name]} if name in defaults else {}
        decorators.append(click_option(option, *flags, show_default=True, **default))
    return stacked(*decorators)


def gathered(holder: type, parameter: str) -> Decorator:
    """Passes the options that are fields of a dataclass on as one object."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_object(**options: Any) -> None:
            names = options.keys() & options_of(holder).keys()
            options[parameter] = holder(**{name: options.pop(name) for name in names})
            command(**options)

        return with_object

    return decorate


def stacked(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


source_options = stacked(
    declared(Source, *options_of(Source)), gathered(Source, "source")
)
check_option = click.option(
    "--check", is_flag=True, help="Write nothing; exit 1 if the output is stale."
)
config_option = one(
    "--config", of="FILE", help="Default: cudnngen.toml, in this folder or above."
)
