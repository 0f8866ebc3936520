"""What a loader must know to find the shared library, as docs/loading.md tells."""

import re
from dataclasses import dataclass

from cudnngen.availability import Availability, Gap
from cudnngen.ir import Api
from cudnngen.profiles import Profile, matches
from cudnngen.profiles.history import Version
from cudnngen.profiles.loading_section import DLL_NAME, Needs, Packing, VersionCall


@dataclass(frozen=True)
class Library:
    stem: str  # "foo": libfoo.so, libfoo.dylib, foo.dll.
    title: str
    prefix: str  # Of its environment variables: FOO_LIBRARY, FOO_PATH.
    version: str  # Of the header, for messages; "" if unknown.
    major: int | None
    dll_stem: str
    dll_version: str | None  # With one, the file on Windows is foo64_9.dll.
    so_version: str | None  # With one, the file elsewhere is libfoo.so.9.
    sublibraries: tuple[str, ...]  # Their stems, in the order to open them.
    version_function: str | None
    version_call: VersionCall
    packings: tuple[Packing, ...]  # How its result may be packed.
    late_parts: tuple[str, ...]  # Opened before the first call to any function...
    early_symbols: tuple[str, ...]  # ...that is not one of these.
    needs: Needs | None
    oldest: Version | None = None  # An older release is refused.
    serves_older: bool = False  # A newer major version is accepted.
    companions: tuple[str, ...] = ()  # Opened from its folder, if they are there.
    gaps: tuple[Gap, ...] = ()
    bundled: bool = False  # It is a C++ shim, which the project itself builds.

    @staticmethod
    def of(api: Api, profile: Profile, oldest: Version | None = None) -> "Library":
        is_cpp = api.language == "c++"
        major = api.version[0] if api.version and not is_cpp else None
        late = profile.late_for(api)
        sublibraries = profile.sublibraries.get(str(major), ())
        so_version = api.so_version
        if so_version and (sublibraries or late.parts):
            # It asks for its parts as libfoo_ops.so.9, also if it is libfoo.so.9.1.0.
            so_version = so_version.partition(".")[0]
        if profile.serves_older and major is not None:
            oldest = oldest or (major, 0, 0)
        dll_stem, dll_version = dll_name(api, profile, major)
        return Library(
            stem=api.library_stem,
            title=profile.title or api.name,
            prefix=variable_prefix(api.name),
            version=".".join(map(str, api.version)),
            major=major,
            dll_stem=dll_stem,
            dll_version=dll_version,
            so_version=so_version,
            sublibraries=sublibraries,
            version_function=profile.version_function if api.version else None,
            version_call=profile.version_call,
            packings=profile.version_packings,
            late_parts=late.parts,
            early_symbols=tuple(
                each.symbol
                for each in api.functions
                if matches(each.name, late.not_for)
            ),
            needs=late.needs,
            oldest=oldest,
            serves_older=profile.serves_older,
            companions=profile.companions,
            gaps=tuple(Availability(api, profile).gaps),
            bundled=is_cpp and bool(api.functions),
        )

    def unpacked(self, number: int) -> tuple[int, int, int]:
        """As the loaders read it: by the packing nearest to our major version."""
        readings = (each.unpack(number) for each in self.packings)
        return min(readings, key=lambda each: abs(each[0] - (self.major or 0)))

    def linux_file(self, stem: str | None = None) -> str:
        """The name of the library's file, or of a sub-library's."""
        suffix = f".{self.so_version}" if self.so_version else ""
        return f"lib{stem or self.stem}.so{suffix}"


def dll_name(api: Api, profile: Profile, major: int | None) -> tuple[str, str | None]:
    """The stem and the version, which is "130.0" for nvrtc64_130_0.dll."""
    is_renamed = api.library != (profile.library or profile.name or api.library)
    if is_renamed or not (file := re.fullmatch(DLL_NAME, profile.windows_file or "")):
        return api.library_stem, None if major is None else str(major)
    stem, version = file.groups()
    if version is None or (major is None and "{major}" in version):
        return stem, None
    return stem, version.format(major=major).replace("_", ".")


def variable_prefix(name: str) -> str:
    return name.upper().replace("-", "_")
