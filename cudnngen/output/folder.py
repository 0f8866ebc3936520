"""Bringing an output folder up to date, without touching what others put there."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cudnngen.errors import InputError
from cudnngen.output.manifest import FILE_NAME, Manifest, is_inside, read_manifest
from cudnngen.output.transaction import Changes, commit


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

    def changes(self) -> Changes:
        """What must be written or removed for the folder to be current."""
        earlier = self.earlier()
        ours = set(earlier.files if earlier else ())
        wanted = {**self.files, FILE_NAME: self.manifest.dumps()}
        changes: dict[Path, str | None] = {}
        for name, text in wanted.items():
            if content(self.folder / name) != text:
                changes[self.folder / name] = text
        for name in sorted(ours - wanted.keys()):
            if self.is_ours(name):
                changes[self.folder / name] = None
        return changes

    def is_ours(self, name: str) -> bool:
        """Whether a file that the manifest lists is there, and is not a link."""
        path = self.folder / name
        return path.is_file() and path.resolve() == self.folder.resolve() / name

    def check_writable(self, changes: Changes) -> None:
        earlier = self.earlier()
        listed = {FILE_NAME, *(earlier.files if earlier else ())}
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


def content(path: Path) -> str | None:
    # Read as text, so that a checkout with Windows line endings is not stale.
    with suppress(OSError, UnicodeDecodeError):
        return path.read_text("utf-8")
    return None


def write(outputs: Sequence[Output], also: Changes | None = None) -> None:
    """Bring every folder up to date and make the other changes, or change nothing."""
    changes = dict(also or {})
    emptied: list[Path] = []
    for output in outputs:
        own = output.changes()
        output.check_writable(own)
        changes.update(own)
        for removed in (path for path, text in own.items() if text is None):
            parents = removed.relative_to(output.folder).parents[:-1]
            emptied += [output.folder / parent for parent in parents]
    commit(changes)
    for folder in emptied:
        with suppress(OSError):
            folder.rmdir()
