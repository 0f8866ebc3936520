"""The graph layer, in no language."""
