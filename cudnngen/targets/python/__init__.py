"""The Python target: a typed ctypes package."""

from cudnngen.targets.python.layers import render

__all__ = ["render"]
