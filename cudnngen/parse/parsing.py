"""The way into the parser, which loads libclang only in the process that needs it."""

from collections.abc import Callable

from cudnngen.ir import Api
from cudnngen.parse.header import Header
from cudnngen.parse.isolation import isolated


def parse(
    header: Header, *, docs: bool = True, meanwhile: Callable[[], object] = object
) -> Api:
    """Read a header. Any error that clang finds in it raises `InputError`.

    A child process does the reading, and this one calls `meanwhile` while it waits.
    """

    def work() -> Api:
        from cudnngen.parse.header_reader import read_header

        return read_header(header, docs)

    return isolated(work, str(header.path), meanwhile)
