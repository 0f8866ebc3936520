"""What a generated loader needs to know to find and open the shared library."""

from dataclasses import dataclass

from cudnngen.ir import Api
from cudnngen.profiles import Profile


@dataclass(frozen=True)
class Library:
    """docs/loading.md describes how the loaders search for it."""

    stem: str  # "foo": libfoo.so, libfoo.dylib, foo.dll.
    title: str
    prefix: str  # Of its environment variables: FOO_LIBRARY, FOO_PATH.
    version: str  # Of the header, for messages; "" if unknown.
    major: int | None  # With one, the files are libfoo.so.9 and foo64_9.dll.
    sublibraries: tuple[str, ...]  # Their stems, in the order to open them.
    version_function: str | None  # A `size_t f(void)`.
    bundled: bool = False  # It is a C++ shim, which the project itself builds.

    @staticmethod
    def of(api: Api, profile: Profile) -> "Library":
        is_cpp = api.language == "c++"
        major = api.version[0] if api.version and not is_cpp else None
        return Library(
            stem=api.library,
            title=profile.title or api.name,
            prefix=api.name.upper().replace("-", "_"),
            version=".".join(map(str, api.version)),
            major=major,
            sublibraries=profile.sublibraries.get(str(major), ()),
            version_function=profile.version_function if api.version else None,
            bundled=is_cpp and bool(api.functions),
        )
