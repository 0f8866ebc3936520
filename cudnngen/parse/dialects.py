"""The ways in which clang can be set to read a header."""

import sys
from typing import NamedTuple

from cudnngen.ir import Skipped
from cudnngen.parse import host_gcc
from cudnngen.resources import shipped


class Dialect(NamedTuple):
    standard: str
    is_gcc: bool  # Left to itself, clang tells headers that it is GCC 4.2.
    caveats: tuple[Skipped, ...] = ()

    def arguments(self, triple: str | None) -> list[str]:
        listed = [f"-std={self.standard}"]
        if triple:
            listed += [f"--target={triple}", "-ffreestanding"]
        if self.is_gcc and is_gcc_platform(triple):
            version = host_gcc.RECENT_VERSION if triple else host_gcc.find().version
            listed.append(f"-fgnuc-version={version}")
            listed += ["-include", str(shipped("headers") / "as_gcc.h")]
        if self.standard == "gnu23":
            listed.append("-Dconstexpr=static const")  # clang 18 lacks the keyword.
        return listed


# C17 comes first, since C23 changes the meaning of `f()` and forbids an own `bool`.
AS_GCC = (Dialect("gnu17", is_gcc=True), Dialect("gnu23", is_gcc=True))
AS_CLANG = Dialect("gnu17", is_gcc=False)


def is_gcc_platform(triple: str | None) -> bool:
    """Elsewhere the system's compiler is MSVC or clang itself."""
    if triple is None:
        return sys.platform == "linux"
    words = ("linux", "gnu", "mingw", "cygwin", "elf", "eabi")
    return any(word in triple for word in words) and "android" not in triple
