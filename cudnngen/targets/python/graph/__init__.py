"""The graph layer: typed descriptors, and graphs that are built into plans."""
