"""C headers to the IR. Only this package imports clang."""

from collections.abc import Callable

from cudnngen.ir import Api
from cudnngen.parse.isolation import isolated
from cudnngen.parse.options import Header

__all__ = ["Header", "parse"]


def parse(
    header: Header, *, docs: bool = True, meanwhile: Callable[[], object] = object
) -> Api:
    """Read a header. Any error that clang finds in it raises `InputError`.

    Another process does the reading, which leaves this one free to call `meanwhile`.
    """

    def work() -> Api:
        from cudnngen.parse.header import read_header

        return read_header(header, docs)

    return isolated(work, str(header.path), meanwhile)
