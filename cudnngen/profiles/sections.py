"""The smaller tables of a profile. `roles` and `trace` have modules of their own."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, field

from cudnngen.schema import Schema, Texts, text_like

RelativePath = Annotated[
    str, text_like(r"\w[\w.+-]*(/\w[\w.+-]*)*", "a relative path, written with /")
]
JavaName = Annotated[
    str,
    text_like(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+", "a Java name such as com.example.foo"),
]
Version = Annotated[str, text_like(r"(\d+(\.\d+)*)?", 'a version such as "9.20"')]
Needed = Annotated[
    str,
    text_like(
        r"[A-Za-z][\w-]+(:\d+(\.\d+){0,3}|==\d+(\.\d+)*(/\w+)?)",
        "PROFILE:VERSION, WHEEL==VERSION or WHEEL==VERSION/FOLDER",
    ),
]


class Replacement(Schema, frozen=True):
    """What to use in place of names that a release removed or deprecated."""

    names: Texts = Texts()
    use: str | None = None
    note: str | None = None


class Family(Replacement, frozen=True):
    """The same for deprecated names that go together. Its `names` are globs."""

    graph: Texts = Texts()  # The operations of the graph layer that do their work.


class Files(Schema, frozen=True):
    """Files of a release that its main header and `sublibraries` do not lead to."""

    since: Version = ""
    until: Version = ""  # The first release without them.
    headers: Texts = Texts()
    libraries: Texts = Texts()


class DiffSection(Schema, frozen=True):
    """See docs/diff.md."""

    versions: Texts = Texts()  # Globs of macros that change with every release.
    guards: Texts = Texts()  # Macros that code tests to tell releases apart.
    other_products: Texts = Texts()  # Globs of names that only look like its version.
    replacements: tuple[Replacement, ...] = ()
    families: tuple[Family, ...] = ()
    files: tuple[Files, ...] = ()
    header_copy: str | None = None  # A header's second name, from {stem} and {major}.
    status_category: str | None = None  # The macro that drops a status's sub-code.


class Span(Schema, frozen=True):
    """The releases that one of the library's wheels has. An empty end is open."""

    first: Version = ""
    last: Version = ""
    # The Python extra that installs it. By default, the last word of the wheel's name.
    extra: Annotated[str, text_like(r"[a-z0-9]*", "a word such as cu13")] = ""


class ReleasesSection(Schema, frozen=True):
    """Where a library's headers are. See docs/profiles.md."""

    root: RelativePath  # The folder in a wheel. The paths below are relative to it.
    header: RelativePath
    include_folders: tuple[RelativePath, ...] = ()  # By default, the root itself.
    # How many numbers of a version it takes to name one release.
    exact_numbers: Annotated[int, Meta(ge=1, le=4, description="from 1 to 4")] = 4
    conda_only: Texts = Texts()  # Releases that are on conda-forge and have no wheel.
    newer_in_checkouts: bool = False  # The wheels lag behind the source repository.
    headers_only: bool = False  # The wheels do not hold the library itself.
    spans: Mapping[str, Span] = {}  # By wheel, for those that lack some releases.
    roots: Mapping[str, RelativePath] = {}  # By wheel, for those with another `root`.
    # Its name in the cache and on conda-forge. Libraries in one wheel give the same.
    package: Annotated[str, text_like(r"\w[\w.+-]*", "a package's name")] | None = None
    # By the first numbers of a release, what holds the other headers that it includes.
    needs: Mapping[Version, tuple[Needed, ...]] = {}

    def root_in(self, wheel: str) -> str:
        return self.roots.get(wheel, self.root)

    def needs_of(self, version: str) -> tuple[str, ...]:
        starts = (key for key in self.needs if f"{version}.".startswith(f"{key}."))
        return self.needs.get(max(starts, key=len, default=""), ())


class ShimSection(Schema, frozen=True):
    """For a C++ library. See docs/cutlass.md."""

    version_header: str | None = None
    default_kernels: str | None = None  # The kernels file to use without --kernels.
    cuda_wheels: Texts = Texts()  # Requirements that provide CUDA's headers.
    headers: Texts = Texts()  # Included for every kernels file.
    gemm_headers: Mapping[str, Texts] = {}  # By family of GEMM.


class Preload(Schema, frozen=True):
    since: Version = "0"
    libraries: Texts = Texts()


class UpstreamSection(Schema, frozen=True):
    """For `java --upstream`. See docs/java.md."""

    preset: JavaName
    inherit: JavaName
    target: JavaName
    global_class: JavaName = field(name="global")
    empty_macros: Texts = Texts()
    defined: Texts = Texts()
    array_handles: Texts = Texts()  # They get a PointerPointer form in every release.
    preload: tuple[Preload, ...] = ()
    windows_preload: Texts = Texts()  # DLLs whose names hold no version.


class VerifySection(Schema, frozen=True):
    """The computation of `verify --gpu`. See docs/verify.md."""

    title: str | None = None
    expected: str | None = None  # What each program prints.
    # The file of the program in each language.
    rust: str | None = None
    java: str | None = None
    python: str | None = None
