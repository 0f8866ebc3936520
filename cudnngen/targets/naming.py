"""Names that C allows and a target language does not."""

from collections.abc import Container, Iterable, Mapping
from typing import TypeVar

Key = TypeVar("Key")


def escape_names(names: Iterable[str], reserved: Container[str]) -> dict[str, str]:
    """Map the names of one scope to distinct ones, adding `_` to those reserved."""
    escaped = {name: name for name in names}
    taken = set(escaped)
    for name in escaped:
        if name in reserved:
            free = f"{name}_"
            while free in taken or free in reserved:
                free += "_"
            taken.add(free)
            escaped[name] = free
    return escaped


def spelled(names: Mapping[Key, str], reserved: Container[str]) -> dict[Key, str]:
    """`escape_names`, for names that are looked up by something else."""
    escaped = escape_names(names.values(), reserved)
    return {key: escaped[name] for key, name in names.items()}
