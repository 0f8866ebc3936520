"""The formats in which `diff` writes its report."""
