"""Stopping a parse early, with the cause, when a macro expands beyond all bounds."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from cudnngen.parse.header import Header

Result = TypeVar("Result")
PATIENCE_CPU_SECONDS = 0.7
POLL_SECONDS = 0.05


def watched(parse: Callable[[], Result], header: Header, probes: str) -> Result:
    """clang has no limit on expansion. So if it is slow, the text is searched."""
    outcome: list[Result | Exception] = []

    def work() -> None:
        try:
            outcome.append(parse())
        except Exception as error:
            outcome.append(error)

    deadline = time.process_time() + PATIENCE_CPU_SECONDS
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    while thread.is_alive() and time.process_time() < deadline:
        thread.join(POLL_SECONDS)
    if thread.is_alive():
        from cudnngen.parse.expansion_sizes import runaway

        with suppress(RecursionError, OSError):  # The parser's limits still hold.
            if (
                error := runaway(header, probes, thread.is_alive)
            ) and thread.is_alive():
                raise error
        thread.join()
    if isinstance(result := outcome[0], Exception):
        raise result
    return result
