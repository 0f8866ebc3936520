"""The command line. Exit status: 0 success, 1 a finding, 2 bad usage or input."""

import os
from importlib import import_module
from typing import Any

import click

from cudnngen.errors import InputError, note

INTERRUPTED, PIPE_CLOSED = 130, 141  # As a shell reports SIGINT and SIGPIPE.

# Each is imported when it is run, so that no command pays for another's imports.
COMMANDS = {
    "rust": "bindings",
    "java": "bindings",
    "python": "bindings",
    "generate": "bindings",
    "ir": "ir",
    "diff": "diff",
    "verify": "verify",
    "upgrade": "upgrade",
    "trace": "trace",
    "record": "record",
    "report": "report",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        # click would exit 1 for these two, which a script would take for a finding.
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # For the flush at exit.
            ctx.exit(PIPE_CLOSED)
        except (InputError, OSError) as error:
            note(f"error: {error}")
            ctx.exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cudnngen")
def main() -> None:
    """Exact Rust, Java and Python bindings from cuDNN and CUTLASS headers."""
