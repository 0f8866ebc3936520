"""The list of targets. The commands and cudnngen.toml's `targets` follow from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from cudnngen.errors import InputError
from cudnngen.targets.bindings import Bindings, Project


@dataclass(frozen=True)
class Target:
    summary: str  # The help of its command.
    # Whether it writes bindings, which carry the header's comments and a C++ shim.
    is_language: bool = True
    own_options: tuple[str, ...] = ()  # Fields of `Job` that other targets lack.


# By the name of its package in this folder.
TARGETS = {
    "rust": Target("Write a Rust -sys crate.", own_options=("since",)),
    "java": Target(
        "Write a JavaCPP preset and its Maven project.",
        own_options=("package", "upstream", "since"),
    ),
    "python": Target("Write a Python ctypes package.", own_options=("since",)),
    "trace": Target(
        "Write an interposer that shows each call and the memory it touches.",
        is_language=False,
    ),
}
LANGUAGES = tuple(name for name, target in TARGETS.items() if target.is_language)


def takes_option(target: str, option: str) -> bool:
    owners = [name for name, each in TARGETS.items() if option in each.own_options]
    return target in owners or not owners


def package_of(target: str) -> ModuleType:
    """It is imported on demand, so that a run pays only for the targets it writes."""
    return import_module(f"cudnngen.targets.{target}")


def preload(targets: Iterable[str]) -> None:
    """Import these ahead of time, for a caller that is waiting for the parser."""
    for target in targets:
        package_of(target)


def render(target: str, bindings: Bindings) -> Project:
    try:
        project: Project = package_of(target).render(bindings)
    except RecursionError as error:
        message = f"{bindings.api.name}: its arrays or structs are too deeply nested"
        raise InputError(message, "leave the innermost out with --skip") from error
    return project
