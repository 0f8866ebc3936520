"""Finding and opening the shared library, and binding its functions on first use."""

from __future__ import annotations

import ctypes
import os
import sys

TYPE_CHECKING = False  # Importing `typing` would double the time to import the package.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, TypeVar

    Function = TypeVar("Function", bound=Callable[..., Any])

SUBFOLDERS = ("lib", "lib64", "bin")


class LibraryError(OSError):
    """The library was not found, or cannot be used with these bindings."""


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
    def __init__(
        self,
        *,
        stem: str,
        title: str,
        prefix: str,
        version: str,
        major: int | None,
        sublibraries: list[str],
        version_function: str | None,
        uses: Sequence[Callable[[], object]] = (),
    ) -> None:
        self.stem = stem
        self.title = title
        self.prefix = prefix
        self.version = version
        self.major = major
        self.sublibraries = sublibraries
        self.version_function = version_function
        self.uses = uses
        self.handle: ctypes.CDLL | None = None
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
        if not hasattr(self.open(), symbol):
            raise MissingFunctionError(f"{self.load()} has no function {symbol}")
        tracer = already_loaded(file_name(f"{self.stem}_trace", None))
        owner = tracer if tracer and hasattr(tracer, symbol) else self.open()
        return ctypes.CFUNCTYPE(*types)((symbol, owner))

    def load(self) -> str:
        """Open the library now, and return its path. Raises `LibraryError`."""
        return path_of(self.open())

    def is_available(self, name: str) -> bool:
        """Whether the library can be loaded and has the function with this C name."""
        symbol, _ = self.signatures.get(name, (name, ()))
        try:
            return hasattr(self.open(), symbol)
        except LibraryError:
            return False

    def open(self) -> ctypes.CDLL:
        if self.handle is None:
            self.open_used_libraries()
            handle = already_loaded(file_name(self.stem, self.major))
            handle = handle or Search(self).run()
            # The version function is itself in a sub-library.
            self.open_sublibraries(path_of(handle))
            self.check_version(handle)
            self.handle = handle
        return self.handle

    def open_used_libraries(self) -> None:
        """Load these first: this library may link to one that is inside a wheel."""
        import contextlib

        for load in self.uses:
            with contextlib.suppress(OSError):
                load()

    def open_sublibraries(self, main: str) -> None:
        for stem in self.sublibraries:
            name = file_name(stem, self.major)
            folders = (os.path.dirname(main), os.path.dirname(os.path.realpath(main)))
            beside = (os.path.join(folder, name) for folder in folders)
            try:
                already_loaded(name) or dlopen(
                    next(filter(os.path.exists, beside), name)
                )
            except OSError as error:
                message = f"{main} needs its sub-library {name}: {error}"
                raise LibraryError(message) from None

    def check_version(self, handle: ctypes.CDLL) -> None:
        if self.version_function and hasattr(handle, self.version_function):
            number = ctypes.CFUNCTYPE(ctypes.c_size_t)(
                (self.version_function, handle)
            )()
            major, rest = divmod(number, 10000 if number >= 10000 else 1000)
            if major != self.major:
                found = f"{major}.{rest // 100}.{rest % 100}"
                raise self.wrong_major(path_of(handle), found)

    def wrong_major(self, path: str, found: object) -> LibraryError:
        return LibraryError(
            f"{path} is {self.title} {found}, but these bindings are for "
            f"{self.title} {self.version}; generate bindings for that release, or "
            f"point {self.prefix}_LIBRARY at {self.title} {self.major}"
        )


class Search:
    """One pass over the places where the library may be, remembering each."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.name = file_name(library.stem, library.major)
        self.variable = f"{library.prefix}_LIBRARY"
        self.tried = ["this process"]
        self.other_major: LibraryError | None = None

    def run(self) -> ctypes.CDLL:
        handle = next(filter(None, self.attempts()), None)
        if handle:
            return handle
        places = "".join(f"\n  {place}" for place in dict.fromkeys(self.tried))
        raise self.other_major or LibraryError(
            f"{self.library.title} was not found. Looked for {self.name} in:{places}\n"
            f"Set {self.variable} to the library file or to its folder."
        )

    def attempts(self) -> Iterator[ctypes.CDLL | None]:
        if chosen := os.environ.get(self.variable):
            self.tried.append(f"{self.variable}={chosen}")
            if os.path.isfile(chosen):
                yield self.in_file(os.path.abspath(chosen))
            for inner in ("", *SUBFOLDERS) if os.path.isdir(chosen) else ():
                yield self.in_folder(os.path.abspath(os.path.join(chosen, inner)))
            return
        for site in dict.fromkeys(site_folders()):
            yield self.in_folder(os.path.join(site, "nvidia"), "*", "lib")
            if sys.platform == "win32":
                yield self.in_folder(os.path.join(site, "nvidia"), "*", "bin")
        if conda := os.environ.get("CONDA_PREFIX"):
            yield self.in_folder(os.path.join(conda, "lib"))
            yield self.in_folder(os.path.join(conda, "Library", "bin"))
        yield self.in_system()
        variables = (f"{self.library.prefix}_PATH", "CUDA_PATH", "CUDA_HOME")
        for root in filter(None, [*map(os.environ.get, variables), "/usr/local/cuda"]):
            for inner in SUBFOLDERS:
                yield self.in_folder(os.path.join(root, inner))
        self.look_for_other_majors()

    def in_folder(self, folder: str, *pattern: str) -> ctypes.CDLL | None:
        self.tried.append(os.path.join(folder, *pattern))
        paths = matching(folder, *pattern, self.name)
        if not paths:
            for version in ("[0-9]*", None):
                name = file_name(self.library.stem, version)
                paths += matching(folder, *pattern, name)
            paths.sort(key=lambda path: major_in_name(path) or 0, reverse=True)
        return next(filter(None, map(self.in_file, paths)), None)

    def in_file(self, path: str) -> ctypes.CDLL | None:
        library, major = self.library, major_in_name(os.path.realpath(path))
        if library.major is not None and major not in (None, library.major):
            self.other_major = self.other_major or library.wrong_major(path, major)
            return None
        # These come first, so that a copy that lacks one is never loaded.
        library.open_sublibraries(path)
        try:
            return dlopen(path)
        except OSError as error:
            self.tried.append(f"{path} ({error})")
            return None

    def in_system(self) -> ctypes.CDLL | None:
        try:
            return dlopen(self.name)
        except OSError as error:
            self.tried.append(f"the system's library path ({error})")
            return None

    def look_for_other_majors(self) -> None:
        """The system's loader cannot list its files, so try the likely names."""
        library = self.library
        if library.major is None or self.other_major:
            return
        for major in range(library.major + 2, 0, -1):
            try:
                found = path_of(dlopen(file_name(library.stem, major)))
            except OSError:
                continue
            self.other_major = library.wrong_major(found, major)
            return


def file_name(stem: str, major: int | str | None) -> str:
    if sys.platform == "win32":
        return f"{stem}.dll" if major is None else f"{stem}64_{major}.dll"
    suffix = "" if major is None else f".{major}"
    is_mac = sys.platform == "darwin"
    return f"lib{stem}{suffix}.dylib" if is_mac else f"lib{stem}.so{suffix}"


def major_in_name(path: str) -> int | None:
    import re

    found = re.search(r"(?:\.so\.|64_|\.(?=[\d.]+dylib))(\d+)", os.path.basename(path))
    return int(found[1]) if found else None


def matching(folder: str, *pattern: str) -> list[str]:
    import glob

    return sorted(glob.glob(os.path.join(glob.escape(folder), *pattern)))


def site_folders() -> Iterator[str]:
    yield from (
        each for each in sys.path if os.path.isdir(os.path.join(each, "nvidia"))
    )
    prefixes = [os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX")]
    for folder in os.get_exec_path():
        if matching(folder, "python*"):
            prefixes += [os.path.dirname(folder), folder]
    for prefix in filter(None, [*prefixes, os.path.expanduser("~/.local")]):
        for lib in ("lib", "lib64", "local/lib"):
            yield from matching(prefix, lib, "python3*", "*-packages")
        yield from matching(prefix, "Lib", "site-packages")


def dlopen(name: str) -> ctypes.CDLL:
    # On Windows, a bare name is looked for on PATH only in the old search mode.
    return ctypes.CDLL(name, winmode=None if os.path.isabs(name) else 0)


def already_loaded(name: str) -> ctypes.CDLL | None:
    if sys.platform == "win32":
        find = ctypes.WinDLL("kernel32").GetModuleHandleW
        find.restype = ctypes.c_void_p
        handle = find(name)
        return ctypes.CDLL(name, handle=handle) if handle else None
    try:
        return ctypes.CDLL(name, mode=os.RTLD_NOLOAD)
    except OSError:
        return None


def path_of(library: ctypes.CDLL) -> str:
    handle = ctypes.c_void_p(library._handle)
    if sys.platform == "win32":
        path = ctypes.create_unicode_buffer(32768)
        ctypes.WinDLL("kernel32").GetModuleFileNameW(handle, path, len(path))
        return path.value
    if sys.platform == "linux":
        # A `struct link_map` starts with an address and then the file's name.
        link_map, rtld_di_linkmap = ctypes.POINTER(ctypes.c_char_p)(), 2
        ctypes.CDLL(None).dlinfo(handle, rtld_di_linkmap, ctypes.byref(link_map))
        return os.fsdecode(link_map[1])
    return str(library._name)
