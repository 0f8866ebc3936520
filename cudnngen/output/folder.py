"""Bringing an output folder up to date, without touching what others put there."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cudnngen.errors import InputError
from cudnngen.output.manifest import FILE_NAME, Manifest, is_inside, read_manifest
from cudnngen.output.transaction import (
    Changes,
    commit,
    remove_working_copies,
    working_copies,
)
from cudnngen.signals import stops_deferred


@dataclass(frozen=True)
class Output:
    folder: Path
    files: Mapping[str, str]
    manifest: Manifest

    def earlier(self) -> Manifest | None:
        """The manifest of the last run that wrote here."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file, not a folder")
        earlier = read_manifest(self.folder)
        if earlier and earlier.target != self.manifest.target:
            raise InputError(
                f"{self.folder} holds {earlier.target} bindings",
                f"give the {self.manifest.target} ones a folder of their own with -o",
            )
        return earlier

    def listed(self) -> set[str]:
        """The files that the last run wrote here, or a killed run may have written."""
        earlier = self.earlier()
        names = set(earlier.files if earlier else ())
        for copy in working_copies([self.folder / FILE_NAME]):
            # One that is cut short was still being written, so nothing had changed.
            with suppress(InputError):
                if unfinished := read_manifest(self.folder, copy.name):
                    names.update(unfinished.files)
        return names

    def changes(self) -> Changes:
        """What must be written or removed for the folder to be current.

        The manifest comes last, so that until the end it lists every old file.
        """
        obsolete = sorted(self.listed() - self.files.keys() - {FILE_NAME})
        changes: dict[Path, str | None] = {
            self.folder / name: None for name in obsolete if self.is_ours(name)
        }
        for name, text in {**self.files, FILE_NAME: self.manifest.dumps()}.items():
            if content(self.folder / name) != text:
                changes[self.folder / name] = text
        return changes

    def is_ours(self, name: str) -> bool:
        """Whether a file that the manifest lists is there, and is not a link."""
        path = self.folder / name
        return path.is_file() and path.resolve() == self.folder.resolve() / name

    def check_writable(self, changes: Changes) -> None:
        listed = {FILE_NAME, *self.listed()}
        root = self.folder.resolve()
        for path in changes:
            name = path.relative_to(self.folder).as_posix()
            if not is_inside(name) or path.resolve() != root / name:
                raise InputError(
                    f"{path} is reached through a link, so it is left alone"
                )
            if path.exists() and not (name in listed and path.is_file()):
                raise InputError(
                    f"{path} is in the way, and cudnngen did not write it",
                    "move it, or choose another folder with -o",
                )

    def tidy(self, listed: set[str]) -> None:
        """Remove what a killed run left, and the folders that are now empty."""
        names = (*listed, *self.files, FILE_NAME)
        remove_working_copies(self.folder / name for name in names)
        for name in listed - self.files.keys():
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):
                    (self.folder / parent).rmdir()


def content(path: Path) -> str | None:
    # Read as text, so that a checkout with Windows line endings is not stale.
    with suppress(OSError, UnicodeDecodeError):
        return path.read_text("utf-8")
    return None


def write(outputs: Sequence[Output], also: Changes | None = None) -> None:
    """Bring every folder up to date and make the other changes, or change nothing."""
    changes = dict(also or {})
    for output in outputs:
        own = output.changes()
        output.check_writable(own)
        changes.update(own)
    listed = [output.listed() for output in outputs]
    with stops_deferred():
        commit(changes)
        for output, names in zip(outputs, listed, strict=True):
            output.tidy(names)
