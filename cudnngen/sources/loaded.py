"""An API that has been read, with what it was read from."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from cudnngen.ir import Api, snapshot
from cudnngen.parse import Header
from cudnngen.profiles import Profile

if TYPE_CHECKING:  # Importing the C++ front end would slow every run.
    from cudnngen.parse.cpp.shim_parts import Shim


@dataclass(frozen=True)
class Loaded:
    api: Api
    profile: Profile
    header: Header | None  # None for a snapshot. For C++, the C that it is lowered to.
    shim: "Shim | None" = None  # For C++: what the shim is written from.
    original: Header | None = None  # For C++: the header that was lowered.

    @cached_property
    def ir_hash(self) -> str:
        return snapshot.digest(self.api, "doc")
