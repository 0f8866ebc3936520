"""The `cudnngen` program."""

import gc


def run() -> None:
    # A run is short and makes few cycles, so it rarely pays to look for them.
    gc.set_threshold(200_000)
    from cudnngen.cli import main

    try:
        main(prog_name="cudnngen")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
