"""The C++ front end. It restates C++ declarations as C, so no later stage knows C++."""

from cudnngen.parse.cpp.annotation import annotated
from cudnngen.parse.cpp.front_end import lower, lower_once
from cudnngen.parse.cpp.host_compiler import system_folders
from cudnngen.parse.cpp.kernels_file import Kernels, read_kernels
from cudnngen.parse.cpp.own_headers import own_headers
from cudnngen.parse.cpp.shim_parts import Lowered, MissingInclude, Shim

__all__ = [
    "Kernels",
    "Lowered",
    "MissingInclude",
    "Shim",
    "annotated",
    "lower",
    "lower_once",
    "own_headers",
    "read_kernels",
    "system_folders",
]
