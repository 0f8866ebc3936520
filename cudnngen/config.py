"""cudnngen.toml: the bindings that a project keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msgspec import defstruct
from msgspec.structs import asdict

from cudnngen.errors import InputError
from cudnngen.generation import Job
from cudnngen.options import options_of, spelled
from cudnngen.profiles import DEFAULT_LIBRARY
from cudnngen.profiles.reading import builtin_claims, profile_file
from cudnngen.publication import PublishTable
from cudnngen.schema import Schema, Texts, decode, location
from cudnngen.sources import Release, Source
from cudnngen.sources.libraries import Library, library_with_header
from cudnngen.targets.registry import TARGETS, takes_option
from cudnngen.tomlfile import format_of, read_toml

FILE_NAME = "cudnngen.toml"
FORMAT = 1
Options = Mapping[str, Any]  # Values for the fields of a `Job`.
OPTIONS = options_of(Source) | options_of(Job)
# The keys that describe one library, and so cannot stand beside `releases`.
OF_ONE_LIBRARY = ("header", "release", "snapshot", "profile", "name", "lib", "since")


def config_schema() -> type:
    """A [[bindings]] table has these keys, and each option by either name."""
    fields: list[Any] = [
        ("targets", Texts, Texts()),
        ("releases", Texts, Texts()),
        ("publish", PublishTable | None, None),
    ]
    for name, option in OPTIONS.items():
        kind: Any = Texts if option.repeats else str if option.value else bool
        fields += [(key, kind | None, None) for key in (name, option.short) if key]
    table: Any = defstruct("Bindings", fields, bases=(Schema,), rename=spelled)
    return defstruct(
        "Config", [("format", int), ("bindings", list[table], [])], bases=(Schema,)
    )


def find_config() -> Path:
    """The one in this folder, or in the nearest above it."""
    for depth, folder in enumerate((Path.cwd(), *Path.cwd().parents)):
        if (folder / FILE_NAME).is_file():
            return Path(*[".."] * depth, FILE_NAME)
    raise InputError(
        f"there is no {FILE_NAME} in this folder or above it",
        f'it needs `format = 1`, then [[bindings]] with release = "{DEFAULT_LIBRARY}'
        ':9.19.0.56" and targets = ["rust"]',
    )


def read_config(path: Path) -> list[Job]:
    return jobs_of(read_toml(path), path)


def jobs_of(data: Mapping[str, Any], path: Path) -> list[Job]:
    format_of(data, [FORMAT], path)
    config: Any = decode(data, config_schema(), path)
    if not config.bindings:
        raise InputError(f"{path}: it has no [[bindings]] table")
    jobs = []
    for number, table in enumerate(config.bindings, 1):
        try:
            jobs += BindingsTable(asdict(table), path.parent).jobs()
        except InputError as error:
            place = location(path, "bindings", number)
            raise InputError(f"{place}: {error.message}", error.hint) from error
    pins = {job.source.release for job in jobs if job.source.release}
    return [replace(job, source=following(pins, job.source)) for job in jobs]


def following(pins: set[Release], source: Source) -> Source:
    """A header that includes a library's header gets the pinned release of it.

    The installed release would differ between machines, and after an upgrade.
    """
    if source.header and not source.release:
        for library in filter(None, map(library_with_header, source.include)):
            pinned = [each for each in pins if each.library == library.name]
            if len(pinned) == 1:
                source = replace(source, release=pinned[0])
                break
    for usual in needed_releases(source):
        pinned = [each for each in pins if each.has_major_of(usual)]
        if len(pinned) == 1:
            source = replace(source, against=(*source.against, *pinned))
    return source


def needed_releases(source: Source) -> list[Release]:
    """What its profile would read a release against, where `against` does not say."""
    if source.release is None:
        return []
    needed = source.library(source.own_profile()).needed(source.release.version)
    chosen = {each.library for each in source.against}
    return [each for each in needed if each.library not in chosen]


@dataclass(frozen=True)
class BindingsTable:
    values: Mapping[str, Any]  # None for a key that is left out.
    root: Path  # The folder that its paths are relative to.

    def jobs(self) -> list[Job]:
        source, options = Source(**self.given(Source)), self.given(Job)
        targets = self.values["targets"]
        if not targets or not set(targets) <= set(TARGETS):
            raise InputError(f"'targets' must list some of {', '.join(TARGETS)}")
        if table := self.values["publish"]:
            options["publish"] = table.publication(self.root)
        if self.values["releases"]:
            return self.jobs_of_releases(source, options)
        folder = options.get("output", self.root / "generated")
        return self.jobs_in(folder, exact(source), options)

    def jobs_in(self, folder: Path, source: Source, options: Options) -> list[Job]:
        jobs, targets = [], self.values["targets"]
        has_subfolders = len(targets) > 1 or "output" not in options
        for target in targets:
            own = {key: options[key] for key in options if takes_option(target, key)}
            own["output"] = folder / target if has_subfolders else folder
            jobs.append(Job(target=target, source=source, **own))
        return jobs

    def jobs_of_releases(self, shared: Source, options: Options) -> list[Job]:
        """Each library gets a folder, and takes its types from those before it."""
        given = (key for key in OF_ONE_LIBRARY if self.values[key] is not None)
        if key := next(given, shared.release and shared.release.library):
            hint = "give that library a [[bindings]] table of its own, with `uses`"
            raise InputError(f"'{key}' cannot stand beside 'releases'", hint)
        releases = {
            each.library: each for each in map(Release.parse, self.values["releases"])
        }
        if len(releases) < len(self.values["releases"]):
            raise InputError("'releases' names one library twice")
        jobs: list[Job] = []
        for name, release in releases.items():
            source = exact(replace(shared, release=release))
            needed = (each.library for each in needed_releases(source))
            against = [releases[each] for each in needed if each in releases]
            source = replace(source, against=(*source.against, *against))
            folder = options.get("output", self.root / "generated") / name
            for job in self.jobs_in(folder, source, named_for(name, options)):
                if takes_option(job.target, "uses") and not job.upstream:
                    earlier = (
                        each.output for each in jobs if each.target == job.target
                    )
                    job = replace(job, siblings=tuple(earlier))
                jobs.append(job)
        return jobs

    def given(self, holder: type) -> dict[str, Any]:
        """The values that this table gives to the options of a `Source` or a `Job`."""
        found: dict[str, Any] = {}
        for name in options_of(holder):
            value = self.written(name)
            if isinstance(value, Texts):
                found[name] = tuple(self.converted(name, each) for each in value)
            elif isinstance(value, str):
                found[name] = self.converted(name, value)
            elif value is not None:
                found[name] = value
        return found

    def written(self, name: str) -> Any:
        long, short = self.values[name], self.values.get(OPTIONS[name].short or "")
        if long is not None and short is not None:
            raise InputError(f"'{spelled(name)}' is given under both of its names")
        return short if long is None else long

    def converted(self, name: str, text: str) -> object:
        option = OPTIONS[name]
        if not text and not option.repeats:
            hint = "give it a value, or leave it out"
            raise InputError(f"'{spelled(name)}' is empty", hint)
        if name in ("header", "include"):
            return self.header(Path(text), is_searched=name == "include")
        if name == "profile":
            return profile_file(Path(text), self.root)
        return self.root / text if option.kind is Path else option.kind(text)

    def header(self, name: Path, is_searched: bool) -> Path:
        """As on the command line: at that path, else under -I, else a library's own."""
        folders = ("", *(self.written("include_dir") or ()))
        paths = (self.root / folder / name for folder in folders)
        otherwise = (
            name if is_searched or library_with_header(name) else self.root / name
        )
        return next(filter(Path.exists, paths), otherwise)


def exact(source: Source) -> Source:
    """The source itself, if each of its versions names one release."""
    for release in filter(None, (source.release, *source.against)):
        library = Library.named(release.library, source.own_profile())
        if not library.is_exact(release.version):
            hint = f"pin all {library.layout.exact_numbers} of its numbers"
            if release.library not in builtin_claims():
                hint += ", or give their count as releases.exact_numbers in the profile"
            raise InputError(f"the version '{release.version}' is not exact", hint)
    return source


def named_for(library: str, options: Options) -> Options:
    """Beside `releases`, a package's name is the start of each library's."""
    own = dict(options)
    if "package" in own:
        own["package"] += f".{library}"
    if (publication := own.get("publish")) and publication.name:
        own["publish"] = replace(publication, name=f"{publication.name}-{library}")
    return own
