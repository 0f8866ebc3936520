"""The `cudnngen` program."""

import gc
import io
import sys

from cudnngen.signals import exit_on_stops

GENERATING_COMMANDS = ("rust", "java", "python", "generate")


def run() -> None:
    exit_on_stops()
    # A run is short and makes few cycles, so it rarely pays to look for them.
    gc.set_threshold(200_000)
    # A path may hold characters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.argv[1:2] and sys.argv[1] in GENERATING_COMMANDS:
        from cudnngen.parse import start_parser

        start_parser()  # It loads libclang while this process loads the command line.
    from cudnngen.cli import main

    try:
        main(prog_name="cudnngen")
    finally:
        gc.freeze()  # Python would look through every object for cycles as it exits.


if __name__ == "__main__":
    run()
