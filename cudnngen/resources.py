"""Where the files that ship with cudnngen, and those that it caches, are kept."""

import os
from importlib import import_module
from pathlib import Path


def shipped(package: str) -> Path:
    """The folder of `headers`, `templates` or `profiles`, editable or installed."""
    return Path(import_module(f"cudnngen.{package}").__path__[0])


def cache_folder() -> Path:
    if chosen := os.environ.get("CUDNNGEN_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("cudnngen")
