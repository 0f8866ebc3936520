"""The signals that ask a run to stop. Each unwinds it, as Ctrl-C does."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

NAMES = ("SIGINT", "SIGTERM", "SIGHUP")
STOPS = [each for each in signal.Signals if each.name in NAMES]


def exit_on_stops() -> None:
    """Exit with a shell's status for the signal, once the clean-ups have run."""

    def stop(number: int, frame: object) -> NoReturn:
        raise SystemExit(128 + number)

    handle_stops(stop)


def die_on_stops() -> None:
    """For the parser, where ctypes would swallow an exception in a callback."""
    handle_stops(signal.SIG_DFL)


def handle_stops(handler: Callable[[int, object], None] | signal.Handlers) -> None:
    for each in STOPS:
        if signal.getsignal(each) != signal.SIG_IGN:  # As under nohup.
            signal.signal(each, handler)


@contextmanager
def stops_deferred() -> Iterator[None]:
    """A signal that arrives within the block takes effect at its end."""
    arrived: list[int] = []
    handlers = {
        each: signal.signal(each, lambda number, frame: arrived.append(number))
        for each in STOPS
    }
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        for number in arrived:
            signal.raise_signal(number)
