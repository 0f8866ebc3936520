"""What verify must know of a target: its names, and how to build and run with it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name

from cudnngen import ir
from cudnngen.targets import Bindings
from cudnngen.verify import tools
from cudnngen.verify.driver_protocol import Driver, Step
from cudnngen.verify.type_shapes import Shape

Program = Callable[[Mapping[str, str]], tools.Finished]


class Language(ABC):
    """Builds in `scratch`, and only reads `folder` and the bindings that it uses."""

    needs: tuple[str, ...] = ()  # Programs.

    def __init__(
        self, bindings: Bindings, folder: Path, uses: Sequence[Path], scratch: Path
    ) -> None:
        self.bindings = bindings
        self.api = bindings.api
        self.folder = folder.resolve()
        self.uses = [each.resolve() for each in uses]
        self.scratch = scratch

    @abstractmethod
    def value_name(self, name: str) -> str | None:
        """Of a constant, a macro or a function; None if other bindings provide it."""

    @abstractmethod
    def type_name(self, declaration: ir.TypeDeclaration) -> str | None:
        """None where the language has no type for it."""

    @abstractmethod
    def field_name(self, record: ir.Record, path: Sequence[ir.Field]) -> str:
        """How to reach the last field of the path, through the anonymous others."""

    def states_type(self, declaration: ir.TypeDeclaration) -> bool:
        """Whether the bindings say what an enum or a typedef stands for."""
        return True

    def class_shape(self, declaration: ir.TypeDeclaration, shape: Shape) -> Shape:
        """What a driver means by the type's name, given what C means by it."""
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
