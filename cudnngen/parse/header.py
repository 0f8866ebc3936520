"""What to parse, and how."""

from dataclasses import dataclass, field
from pathlib import Path

from cudnngen.profiles import Profile


@dataclass(frozen=True)
class Header:
    path: Path
    include_folders: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()  # NAME or NAME=VALUE.
    # Read before the header. A `str` is a name to search for, as `#include` does.
    includes: tuple[Path | str, ...] = ()
    bind: tuple[str, ...] = ()  # Globs of the included files to bind.
    skip: tuple[str, ...] = ()  # Globs of the names to leave out.
    profile: Profile = field(default_factory=Profile)
    release: tuple[int, ...] = ()  # The version of the package that it is from.
    triple: str | None = None  # clang's --target; by default this machine.
    as_gcc: bool = True  # False for our own headers, which say more to clang.
    # The types and headers of the bindings that --uses names, not to be bound again.
    imported: frozenset[str] = frozenset()

    @property
    def all_defines(self) -> tuple[str, ...]:
        return (*self.profile.defines, *self.defines)

    @property
    def files(self) -> list[Path]:
        """The header, after those of `includes` that are given by their path."""
        return [each for each in (*self.includes, self.path) if isinstance(each, Path)]

    @property
    def preamble(self) -> list[str]:
        """What a compiler includes, in order, to see the header."""
        given = (*self.includes, self.path)
        return [
            each if isinstance(each, str) else str(each.absolute()) for each in given
        ]

    @property
    def last_folders(self) -> list[Path]:
        """The real folders of the header and of `includes`, which are searched last.

        A header may be a link, and include files that lie beside its target. A folder
        that -I gave is left out, or the compiler would move it to the end as well.
        """
        given = {folder.resolve() for folder in self.include_folders}
        homes = (file.resolve().parent for file in self.files)
        return [folder for folder in homes if folder not in given]
