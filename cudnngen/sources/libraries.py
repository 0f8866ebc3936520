"""Finding a library's headers, installed or downloaded, where its profile says."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from cudnngen.errors import InputError, note, warn
from cudnngen.profiles import Profile, builtin_profiles, profile_named
from cudnngen.profiles.reading import builtin_claims
from cudnngen.profiles.sections import ReleasesSection
from cudnngen.sources.installed import copy_installed, include_folders, installed_wheels
from cudnngen.sources.releases import VERSION, Release, numbers


@dataclass(frozen=True)
class Library:
    """A library whose profile has a `releases` table."""

    name: str
    profile: Profile
    layout: ReleasesSection

    @staticmethod
    def named(name: str, own: Profile | None = None) -> "Library":
        """`own` is the user's profile, which is asked before the built-in ones."""
        for profile in (own or Profile(), profile_named(name)):
            if profile.name == name and profile.releases:
                return Library(name, profile, profile.releases)
        message = f"no profile says where the releases of {name} are"
        if own and own.name and own.name.lower() == name.lower() and own.releases:
            raise InputError(message, f"the profile spells its name {own.name}")
        known = ", ".join(each.name for each in builtin_libraries())
        raise InputError(
            message,
            f"there are built-in ones for {known}; for another library, "
            "pass a --profile with that name and a [releases] table",
        )

    @property
    def title(self) -> str:
        return self.profile.title or self.name

    @property
    def header(self) -> Path:
        """Relative to the root of a release."""
        return Path(self.layout.header)

    @property
    def package(self) -> str:
        return self.layout.package or self.name

    def is_exact(self, version: str) -> bool:
        return (
            version != "latest" and len(numbers(version)) >= self.layout.exact_numbers
        )

    def installed_folder(self, first: Iterable[Path] = ()) -> Path | None:
        """The folder that holds its header: one of `first`, else an installed one."""
        roots = (self.layout.root, *self.layout.roots.values())
        folders = chain(first, include_folders(self.name, roots))
        return next((each for each in folders if (each / self.header).is_file()), None)

    def installed_header(self) -> Path:
        if folder := self.installed_folder():
            return folder / self.header
        raise InputError(
            f"no installed {self.title}: {self.header} is in no wheel, conda or system "
            "folder",
            f"pass --release {self.name}:VERSION to download one, or --header FILE",
        )

    def installed_version(self, header: Path) -> str | None:
        """The version of the installed wheel that a header is from."""
        for wheel in self.profile.wheels:
            for version, site in installed_wheels(wheel):
                if (
                    header.resolve()
                    == (site / self.layout.root_in(wheel) / self.header).resolve()
                ):
                    return version if VERSION.fullmatch(version) else None
        return None

    def find(self, version: str) -> tuple[str, Path]:
        """The exact version that `version` stands for, and the root of its headers."""
        wanted = Release(self.name, version)
        for wheel in self.profile.wheels if version != "latest" else ():
            for installed, site in installed_wheels(wheel):
                root = site / self.layout.root_in(wheel)
                if wanted.newest_of([installed]) and (root / self.header).is_file():
                    if self.layout.needs:
                        root = self.wheel_headers(
                            wheel, installed, self.layout.include_folders
                        )
                    return installed, root
        found, root = self.downloaded(wanted)
        if version == "latest" and self.layout.newer_in_checkouts:
            note(
                f"note: {found} is the newest wheel of {self.title}. Newer releases "
                f"exist only as checkouts; for one of those, {self.by_hand}"
            )
        return found, root

    def wheel_headers(self, wheel: str, version: str, folders: Sequence[str]) -> Path:
        """One wheel's headers alone, in the cache.

        Installed wheels share folders, and an #include "..." there would find whichever
        release of another library is installed beside this one.
        """
        from cudnngen.sources import cache, download

        root = self.layout.root_in(wheel)

        def fill(entry: Path, scratch: Path) -> None:
            if not copy_installed(wheel, version, root, folders, entry):
                requirement = f"{wheel}=={version}"
                download.extract_wheel(requirement, root, folders, entry, scratch)

        if wheel in self.profile.wheels:
            return cache.cached(self.package, version, fill)
        return cache.cached(
            "+".join([f"{self.package}/{wheel}", *folders]), version, fill
        )

    def needed(self, version: str) -> list[Release]:
        """The releases of other libraries whose headers this one includes."""
        needs = self.layout.needs_of(version)
        return [Release.parse(each) for each in needs if "==" not in each]

    def installed_needs(self, header: Path, given: Sequence[Path]) -> list[Path]:
        """For the user's own copy of a header, the folders of what it needs."""
        needed = (each for key in self.layout.needs for each in self.needed(key))
        libraries = map(Library.named, dict.fromkeys(each.library for each in needed))
        folders = (each.installed_folder([*given, header.parent]) for each in libraries)
        return list(filter(None, folders))

    def needed_folders(self, version: str, against: Sequence[Release]) -> list[Path]:
        """The other headers that a release includes. `against` replaces our choice."""
        folders = []
        chosen = {each.library: each for each in against}
        for usual in self.needed(version):
            folders += release_folders(chosen.get(usual.library, usual), against)
        for need in self.layout.needs_of(version):
            wheel, _, place = need.partition("==")
            if place:
                pinned, *parts = place.split("/")
                folders.append(self.wheel_headers(wheel, pinned, parts))
        return folders

    def downloaded(self, wanted: Release) -> tuple[str, Path]:
        # Imported here because a run that uses an installed wheel needs neither.
        from cudnngen.sources import cache, download

        version = wanted.newest_of(cache.cached_versions(self.package))
        offered: dict[str, str] = {}  # By version, the first wheel that has it.
        if not (version and self.is_exact(wanted.version)):
            offered = self.wheels_by_version(download.wheel_versions)
            if version and not offered:
                note("pip cannot reach its index, so the newest cached match is used")
            elif offered or wanted.version != "latest":
                version = (
                    wanted.newest_of([*offered, *self.layout.conda_only]) or version
                )
        if version is None and offered and wanted.version != "latest":
            offered |= self.wheels_by_version(download.versions_with_yanked)
            if version := wanted.newest_of(offered):
                warn(f"{self.title} {version} is yanked: its publisher withdrew it")
        if version is None:
            raise self.unknown(wanted.version, offered)

        def fill(entry: Path, scratch: Path) -> None:
            if version in self.layout.conda_only:
                download.extract_conda_headers(self.package, version, entry, scratch)
            else:
                wheel, folders = offered[version], self.layout.include_folders
                requirement, root = f"{wheel}=={version}", self.layout.root_in(wheel)
                download.extract_wheel(requirement, root, folders, entry, scratch)
            if not (entry / self.header).is_file():
                package = f"the package of {self.title} {version}"
                raise InputError(f"{package} holds no {self.header}", self.by_hand)

        return version, cache.cached(self.package, version, fill)

    def wheels_by_version(self, listing: Callable[[str], list[str]]) -> dict[str, str]:
        wheels = reversed(self.profile.wheels)
        return {version: wheel for wheel in wheels for version in listing(wheel)}

    @property
    def by_hand(self) -> str:
        language = " --language c++" if self.profile.is_cpp else ""
        return f"pass its {self.header.name} with --header FILE{language}"

    def unknown(self, wanted: str, offered: Iterable[str]) -> InputError:
        final = filter(VERSION.fullmatch, offered)
        known = sorted({numbers(each)[:2] for each in final})
        if not known:
            return InputError(
                f"cannot download {self.title} {wanted}: pip finds none of its wheels",
                f"check pip's network and index settings, or {self.by_hand}",
            )
        listed = ", ".join(".".join(map(str, each)) for each in known)
        return InputError(
            f"there is no wheel of {self.title} {wanted}",
            f"there are wheels of {listed}; for another release, {self.by_hand}",
        )


def release_folders(release: Release, against: Sequence[Release]) -> list[Path]:
    """The include folders of a built-in library's release, and of what it needs."""
    library = Library.named(release.library)
    version, root = library.find(release.version)
    return [root, *library.needed_folders(version, against)]


def builtin_libraries() -> list[Library]:
    profiles = builtin_profiles().items()
    return [
        Library(name, each, each.releases) for name, each in profiles if each.releases
    ]


def library_with_header(header: Path) -> Library | None:
    """The library that a bare name such as `cudnn.h` stands for."""
    claims = builtin_claims().items()
    owners = (name for name, of in claims if of.main == header.as_posix())
    return next(map(Library.named, owners), None)
