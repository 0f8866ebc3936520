"""The Java target: a JavaCPP preset and its Maven project."""

from cudnngen.targets.java.layers import render

__all__ = ["render"]
