"""The `cudnngen` program."""

import gc
import io
import sys


def run() -> None:
    # A run is short and makes few cycles, so it rarely pays to look for them.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A path may be beyond its encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    from cudnngen.cli import main

    try:
        main(prog_name="cudnngen")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
