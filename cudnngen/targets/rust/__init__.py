"""A Rust -sys crate."""

from cudnngen.targets.rust.crate import render

__all__ = ["render"]
