"""The `extern "C"` shim that bindings from C++ carry, in every language."""

from cudnngen.targets.shim.shim_files import LAYOUT_CHECK, c_header, with_shim

__all__ = ["LAYOUT_CHECK", "c_header", "with_shim"]
