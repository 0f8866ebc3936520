"""Trace files: recording, reading and reporting them. docs/trace.md has the format."""
