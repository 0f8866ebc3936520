"""The list of commands, and how each of them ends."""

import os
from pkgutil import resolve_name
from typing import Any

import click

from cudnngen.errors import InputError, note
from cudnngen.targets import TARGETS

PIPE_CLOSED = 141  # As a shell reports SIGPIPE.

# Besides these, each target is a command. Each of these has a module of its name,
# which is imported only when the command runs.
COMMANDS = (
    "generate",
    "ir",
    "profile",
    "diff",
    "verify",
    "upgrade",
    "record",
    "report",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*TARGETS, *COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in TARGETS:
            from cudnngen.cli.bindings import target_command

            return target_command(cmd_name)
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = resolve_name(f"cudnngen.cli.{cmd_name}:{cmd_name}")
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would exit 1, as if a check had failed.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # For the flush at exit.
            ctx.exit(PIPE_CLOSED)
        except (InputError, OSError) as error:
            note(f"error: {error}")
            ctx.exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cudnngen")
def main() -> None:
    """Exact Rust, Java and Python bindings from cuDNN and CUTLASS headers."""
