"""The trace target: the C sources of an interposer. See docs/trace.md."""

from cudnngen.targets.trace.tracer_project import render

__all__ = ["render"]
