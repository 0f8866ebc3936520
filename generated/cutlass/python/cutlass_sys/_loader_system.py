"""The operating system's loader."""

from __future__ import annotations

import _ctypes
import ctypes
import os
import sys


def absolute(path: str) -> str:
    """Outside Windows, a `..` after a link leads on from the link's target."""
    if sys.platform != "win32" and ".." in path.split("/"):
        return path if os.path.isabs(path) else os.path.join(os.getcwd(), path)
    return os.path.abspath(path)


def dlopen(name: str) -> ctypes.CDLL:
    """A bare name is left to the system's own search."""
    if sys.platform != "win32":
        return ctypes.CDLL(name)
    if not os.path.dirname(name):
        return ctypes.CDLL(name, winmode=0)  # Python's own mode does not look on PATH.
    try:
        return ctypes.CDLL(os.path.abspath(name))
    except OSError:  # What it links to may be on PATH too.
        altered_search_path = 0x8
        return ctypes.CDLL(os.path.abspath(name), winmode=altered_search_path)


def close(library: ctypes.CDLL) -> None:
    release = "FreeLibrary" if sys.platform == "win32" else "dlclose"
    getattr(_ctypes, release)(library._handle)


def already_loaded(name: str) -> ctypes.CDLL | None:
    if sys.platform == "win32":
        handle = ctypes.c_void_p()
        ctypes.WinDLL("kernel32").GetModuleHandleExW(0, name, ctypes.byref(handle))
        return ctypes.CDLL(name, handle=handle.value) if handle else None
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
        file = os.fsdecode(link_map[1])
        return absolute(file)
    return str(library._name)


def exports(library: ctypes.CDLL, symbol: str) -> bool:
    """`hasattr` would answer for names such as `_handle` and `__x__` by itself."""
    try:
        library[symbol]
    except AttributeError:
        return False
    return True


def call_for_size(library: ctypes.CDLL, function: str | None) -> int | None:
    """The result of a `size_t f(void)`, or None if the library has no such function."""
    if not function or not exports(library, function):
        return None
    return int(ctypes.CFUNCTYPE(ctypes.c_size_t)((function, library))())


def ask_version(library: ctypes.CDLL, function: str | None, call: str) -> list[int]:
    """The numbers that a version function gives: one if they are packed, or none."""
    if not function or not exports(library, function):
        return []
    if call == "returned":
        return [call_for_size(library, function) or 0]
    ask = library[function]
    count = {"packed": 1, "numbers": 2, "properties": 3}[call]
    numbers = [ctypes.c_int() for _ in range(count)]
    outputs = map(ctypes.byref, numbers)
    failed = any(map(ask, range(3), outputs)) if call == "properties" else ask(*outputs)
    return [] if failed else [each.value for each in numbers]
