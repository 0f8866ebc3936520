"""The way into the parser, which loads libclang only in the process that needs it."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress

from cudnngen.ir import Api
from cudnngen.parse.header import Header
from cudnngen.parse.isolation import Child, isolated
from cudnngen.resources import shipped

WAITING: list[tuple[Child[Api], int]] = []  # Each with the pipe that it listens to.


def parse(
    header: Header, *, docs: bool = True, meanwhile: Callable[[], object] = object
) -> Api:
    """Read a header. Any error that clang finds in it raises `InputError`.

    A child process does the reading, and this one calls `meanwhile` while it waits.
    """
    if not WAITING:
        return isolated(lambda: read(header, docs), str(header.path), meanwhile)
    child, sink = WAITING.pop()
    # If the child has already failed, its result says why.
    with suppress(BrokenPipeError), os.fdopen(sink, "wb") as pipe:
        pickle.dump((header, docs), pipe)
    return child.result(str(header.path), meanwhile)


def start_parser() -> None:
    """Start the child for the next `parse` now, so that it is ready by then.

    If no `parse` follows, the child ends when this process does.
    """
    if sys.platform == "win32":
        return
    source, sink = os.pipe()

    def work() -> Api:
        os.close(sink)
        # A first parse loads all that the real one needs, libclang above all.
        read(Header(shipped("headers") / "standins" / "driver_types.h"), docs=True)
        with os.fdopen(source, "rb") as pipe:
            return read(*pickle.load(pipe))

    WAITING.append((Child(work), sink))
    os.close(source)


def read(header: Header, docs: bool) -> Api:
    from cudnngen.parse.header_reader import read_header

    return read_header(header, docs)
