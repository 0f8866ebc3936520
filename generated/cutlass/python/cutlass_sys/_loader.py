"""Opening the shared library, and binding its functions on first use."""

from __future__ import annotations

import ctypes
import sys

from ._loader_facts import Facts, LibraryError, Needs, file_name
from ._loader_parts import Parts
from ._loader_search import Search
from ._loader_system import already_loaded, exports, path_of

__all__ = ["Facts", "Library", "LibraryError", "MissingFunctionError", "Needs"]

TYPE_CHECKING = False  # Importing `typing` would double the time to import the package.
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    Function = TypeVar("Function", bound=Callable[..., Any])


class MissingFunctionError(LibraryError):
    """The installed release of the library lacks a function."""


def lazy_functions(bind: Callable[[str], Any]) -> Any:
    """An object whose attributes are C functions, each looked up at its first use."""
    # Only a module can have a `__getattr__` that does not slow its other attributes.
    functions = type(sys)("functions")

    def first_use(name: str) -> Any:
        function = vars(functions)[name] = bind(name)
        return function

    vars(functions)["__getattr__"] = first_use
    return functions


class Library:
    def __init__(self, facts: Facts, uses: Sequence[Callable[[], object]] = ()) -> None:
        self.facts = facts
        self.uses = uses
        self.handle: ctypes.CDLL | None = None
        self.path: str | None = None
        self.has_late_parts = False
        self.reasons: dict[object, str] | None = None
        self.may_lack = bool(facts.gaps)  # Until the library is known to be new enough.
        self.required: set[str] = set()
        self.signatures: dict[str, tuple[str, tuple[Any, ...]]] = {}
        self.functions = lazy_functions(self.bind)

    def declare(self, *types: Any, symbol: str = "") -> Callable[[Function], Function]:
        """Record a function's C types: those of its result, then of its parameters."""

        def record(function: Function) -> Function:
            self.signatures[function.__name__] = (symbol or function.__name__, types)
            return function

        return record

    def alias(self, name: str, function: Function) -> Function:
        self.signatures[name] = self.signatures[function.__name__]
        return function

    def bind(self, name: str) -> Any:
        if name not in self.signatures:
            raise AttributeError(name)
        symbol, types = self.signatures[name]
        if reason := self.lacking().get(name):
            message = f"{self.load()} has no function {symbol}: {reason}"
            raise MissingFunctionError(message)
        if not exports(self.open(), symbol):
            raise MissingFunctionError(f"{self.load()} has no function {symbol}")
        if not self.has_late_parts and symbol not in self.facts.early_symbols:
            self.open_late_parts()
        tracer = already_loaded(file_name(f"{self.facts.stem}_trace", None))
        owner = tracer if tracer and exports(tracer, symbol) else self.open()
        return ctypes.CFUNCTYPE(*types)((symbol, owner))

    def load(self) -> str:
        """Open the library now, and return its path. Raises `LibraryError`."""
        library = self.open()
        return self.path or path_of(library)

    def is_available(self, name: str) -> bool:
        """Whether the library has this function, or this enumerator of ours."""
        try:
            library = self.open()
        except LibraryError:
            return False
        if name in self.lacking():
            return False
        symbol, _ = self.signatures.get(name, (name, ()))
        return exports(library, symbol) or name in self.facts.enumerators.split()

    def lacking(self) -> dict[object, str]:
        if self.reasons is None:
            self.reasons = self.facts.lacking(self.facts.version_of(self.open()))
            self.may_lack = bool(self.reasons)
        return self.reasons

    def require_value(self, enum: str, value: int) -> None:
        """Raise `LibraryError` if the loaded release lacks this value of an enum."""
        if self.may_lack and (reason := self.lacking().get((enum, int(value)))):
            raise LibraryError(reason)

    def open(self) -> ctypes.CDLL:
        if self.handle is None:
            self.open_used_libraries()
            self.handle = Search(self.facts).run()
            self.path = path_of(self.handle)  # Before the current directory can change.
        return self.handle

    def open_late_parts(self) -> None:
        Parts(self.facts, self.load()).open_late(self.open())
        self.has_late_parts = True

    def require(self, stem: str) -> None:
        """Open a library that this one would abort without. Raises `LibraryError`."""
        if stem not in self.required:
            if error := Parts(self.facts, self.load()).open_needed(self.open(), stem):
                raise error
            self.required.add(stem)

    def open_used_libraries(self) -> None:
        """Load these first: this library may link to one that is inside a wheel."""
        import contextlib

        for load in self.uses:
            with contextlib.suppress(OSError):
                load()
