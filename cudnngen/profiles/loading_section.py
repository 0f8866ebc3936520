"""What a profile tells the loaders. See docs/loading.md."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta

from cudnngen.schema import Schema, Texts, text_like

Unit = Annotated[int, Meta(ge=1, le=10**9, description="a positive number")]
Symbol = Annotated[str, text_like(r"[A-Za-z_]\w*", "a C name")]
Stem = Annotated[str, text_like(r"\w[\w.+-]*", "a library's name, such as foo")]
Folder = Annotated[
    str, text_like(r"[\w.{}+-]+(/[\w.{}+-]+)*", "a relative folder, written with /")
]
# `size_t f(void)`, `int f(int *packed)`, `int f(int *major, int *minor)`, and
# `int f(int which, int *number)`. The last three return 0 for success.
VersionCall = Literal["returned", "packed", "numbers", "properties"]
# With a version in it, the name must be of the usual form, which the loaders can read.
DLL_NAME = r"([A-Za-z][\w+-]*?)(?:64_((?:\d|\{major\})+(?:_\d+)*))?\.dll"
DllName = Annotated[
    str, text_like(DLL_NAME, "a name such as foo.dll or foo64_{major}0_0.dll")
]


class Packing(Schema, frozen=True):
    """What a major and a minor version count for in a version function's number."""

    major: Unit
    minor: Unit

    def pack(self, version: tuple[int, ...]) -> int:
        major, minor, patch = (*version, 0, 0)[:3]
        return major * self.major + minor * self.minor + min(patch, self.minor - 1)

    def unpack(self, number: int) -> tuple[int, int, int]:
        major, rest = divmod(number, self.major)
        return major, *divmod(rest, self.minor)


USUAL_PACKINGS = (Packing(10000, 100), Packing(1000, 100))


class Needs(Schema, frozen=True):
    """Other products' libraries, which the library opens while it runs."""

    libraries: tuple[Stem, ...]
    # Its result, divided by the unit, is the major version in their files' names.
    version_function: Symbol
    version_unit: Unit = 1
    folders: tuple[Folder, ...] = ()  # From the library's own. May hold "{major}".
    # By library, globs of the functions and enumerators that abort without it.
    required: Mapping[str, Texts] = {}

    def __post_init__(self) -> None:
        for stem in self.required.keys() - self.libraries:
            raise ValueError(f"{stem!r} is required, but is not among the 'libraries'")


class Late(Schema, frozen=True):
    """What one major version opens by its bare name, some time after it is loaded."""

    parts: tuple[Stem, ...] = ()  # A release may lack some.
    not_for: Texts = Texts()  # Globs of the functions that never open one.
    needs: Needs | None = None
