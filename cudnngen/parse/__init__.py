"""C headers to the IR. Only this package imports clang."""

from cudnngen.parse.options import Header
from cudnngen.parse.parsing import parse
