"""C headers to the IR. Only this package imports clang."""

from cudnngen.parse.header import Header
from cudnngen.parse.parsing import parse, start_parser
