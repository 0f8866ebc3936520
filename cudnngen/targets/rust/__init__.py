"""The Rust target: a -sys crate, and a checked crate on top of it."""

from cudnngen.targets.rust.layers import render

__all__ = ["render"]
