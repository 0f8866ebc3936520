"""`cudnngen trace`."""

from cudnngen.cli.bindings import target_command

trace = target_command(
    "trace", "Write an interposer that shows each call and the memory it touches."
)
