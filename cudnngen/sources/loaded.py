"""An API that has been read, with what it was read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from cudnngen.ir import Api, snapshot
from cudnngen.parse import Header
from cudnngen.profiles import Profile


@dataclass(frozen=True)
class Loaded:
    api: Api
    profile: Profile
    header: Header | None  # None for a snapshot. For C++, the C that it is lowered to.
    shim: Mapping[str, str] = field(default_factory=dict)  # For C++: files, by path.
    original: Header | None = None  # For C++: the header that was lowered.

    @cached_property
    def ir_hash(self) -> str:
        return snapshot.digest(self.api, "doc")
