"""From the SOURCE options to the files that clang reads."""

from pathlib import Path

from cudnngen.errors import InputError, note
from cudnngen.parse import Header
from cudnngen.profiles import Profile, profile_for_header
from cudnngen.sources.libraries import library_with_header
from cudnngen.sources.source import Source


def locate(source: Source, profile: Profile | None = None) -> Header:
    path = find_header(source.header, source, profile)
    includes = tuple(find_header(each, source, profile) for each in source.include)
    return Header(
        path,
        # With these folders, the header may also #include those files by name.
        include_folders=(*source.include_dir, *(each.parent for each in includes)),
        defines=source.define,
        includes=includes,
        bind=source.bind,
        skip=source.skip,
        profile=profile or profile_for_header(path),
        triple=source.triple,
    )


def find_header(given: Path | None, source: Source, profile: Profile | None) -> Path:
    """In the release, else at that path, else under -I, else the installed one."""
    wanted = given or source.library(profile).header
    if source.release and wanted == (library := source.library(profile)).header:
        version, root = library.find(source.release.version)
        note(f"using {library.title} {version}: {root / wanted}")
        return root / wanted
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
            raise InputError(f"{given}: no such file", hint)
        found = owner.installed_header()
    note(f"using {found}")
    return found
