"""From the SOURCE options to the files that clang reads."""

from pathlib import Path
from typing import NamedTuple

from cudnngen.errors import InputError, note
from cudnngen.parse import Header
from cudnngen.profiles import Profile, profile_for_header
from cudnngen.sources.libraries import Library, library_with_header, release_folders
from cudnngen.sources.releases import numbers
from cudnngen.sources.source import Source


def locate(source: Source, profile: Profile | None = None) -> Header:
    release = found_release(source, profile)
    path = find_header(source.header, source, profile, release)
    includes = [find_include(each, source, profile, release) for each in source.include]
    if profile is None and source.release and not source.header:
        profile = source.library(None).profile
    profile = profile or profile_for_header(path)
    folders = [
        *source.include_dir,
        # With these folders, the header may also #include those files by name.
        *(each.parent for each in includes if isinstance(each, Path)),
        *release_includes(source, release),
    ]
    version = release.version if release and not source.header else None
    if version is None and profile.name and profile.releases:
        library = Library.named(profile.name, profile)
        folders += library.installed_needs(path, folders)
        version = None if profile.version_macros else library.installed_version(path)
    return Header(
        path,
        include_folders=tuple(dict.fromkeys(folders)),
        defines=source.define,
        includes=tuple(includes),
        bind=source.bind,
        skip=source.skip,
        profile=profile,
        release=numbers(version) if version else (),
        triple=source.triple,
    )


class FoundRelease(NamedTuple):
    library: Library
    version: str
    root: Path


def found_release(source: Source, profile: Profile | None) -> FoundRelease | None:
    if source.release is None:
        return None
    library = source.library(profile)
    version, root = library.find(source.release.version)
    note(f"using {library.title} {version}: {root / library.header}")
    return FoundRelease(library, version, root)


def release_includes(source: Source, release: FoundRelease | None) -> list[Path]:
    """The folders of the other libraries' headers that the header includes."""
    folders = []
    if release and release.library.layout.needs:
        needed = release.library.needed_folders(release.version, source.against)
        folders += [release.root, *needed]
    for each in source.against:
        folders += release_folders(each, source.against)
    return folders


class NoSuchFile(InputError):
    pass


def find_include(
    given: Path, source: Source, profile: Profile | None, release: FoundRelease | None
) -> Path | str:
    """A name that is not found here is left to the compiler's own search."""
    try:
        return find_header(given, source, profile, release)
    except NoSuchFile:
        if given.is_absolute():
            raise
        return given.as_posix()


def find_header(
    given: Path | None,
    source: Source,
    profile: Profile | None,
    release: FoundRelease | None = None,
) -> Path:
    """In the release, else at that path, else under -I, else the installed one."""
    wanted = given or source.library(profile).header
    if release and wanted == release.library.header:
        return release.root / wanted
    if given and given.exists():
        return given
    if given and given.is_symlink():
        target = given.readlink()
        raise InputError(f"{given} is a link to {target}, which does not exist")
    paths = (folder / wanted for folder in source.include_dir)
    if (found := next(filter(Path.exists, paths), None)) is None:
        own = source.library(profile)
        owner = own if wanted == own.header else library_with_header(wanted)
        if owner is None:
            hint = "give its path, or its folder with -I"
            raise NoSuchFile(f"{given}: no such file", hint)
        found = owner.installed_header()
    note(f"using {found}")
    return found
