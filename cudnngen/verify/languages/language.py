"""What verify must know of a language: its names, and how to build with it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

from cudnngen import ir
from cudnngen.verify.driver_protocol import Driver, Step
from cudnngen.verify.subjects import Subject
from cudnngen.verify.tools import Program
from cudnngen.verify.type_shapes import Shape


class Language(ABC):
    """Builds in `scratch`, and never writes into the bindings' own folders."""

    needs: tuple[str, ...] = ()  # The programs that must be installed.

    def __init__(self, subject: Subject, scratch: Path) -> None:
        self.target, self.scratch = subject.target, scratch
        self.bindings, self.api = subject.bindings, subject.bindings.api
        self.folder = subject.folder.resolve()
        self.uses = [each.resolve() for each in subject.uses]

    @abstractmethod
    def value_name(self, name: str) -> str | None:
        """The name of a constant, macro or function; None if it is not bound here."""

    @abstractmethod
    def type_name(self, declaration: ir.TypeDeclaration) -> str | None:
        """None if the language has no type for it."""

    @abstractmethod
    def field_name(self, record: ir.Record, path: Sequence[ir.Field]) -> str:
        """How to reach the path's last field. Those before it are anonymous."""

    def accessors(
        self, record: ir.Record, path: Sequence[ir.Field]
    ) -> tuple[str, str | None] | None:
        """How to read a field that has no address, and if possible how to write it."""
        name = self.field_name(record, path)
        return (name, name) if path[-1].bits else None

    def states_type(self, declaration: ir.TypeDeclaration) -> bool:
        """Whether the bindings say what an enum or a typedef stands for."""
        return True

    def class_shape(self, declaration: ir.TypeDeclaration, shape: Shape) -> Shape:
        """The shape that the type's name has in this language, given its C shape."""
        return shape

    @abstractmethod
    def driver(self, steps: Sequence[Step]) -> Driver:
        """Build the bindings and a driver for these steps. Raises `Broken`."""

    @abstractmethod
    def program(self, source: str, helper: Path) -> Program:
        """Build a program that uses the bindings, and those in `helper`."""


def language_for(target: str) -> type[Language]:
    """Imported on demand, since each imports its own target."""
    module = f"{__package__}.{target}_driver"
    language: type[Language] = resolve_name(f"{module}:{target.title()}")
    return language
