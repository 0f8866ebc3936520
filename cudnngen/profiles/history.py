"""What each release of a library added, changed and removed. See docs/releases.md."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TypeAlias

import msgspec

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.ir.snapshot import digest
from cudnngen.profiles.globs import matches
from cudnngen.schema import Schema

Version: TypeAlias = tuple[int, ...]
Meaning: TypeAlias = int | str  # A value, or a hash of a definition.


class Delta(Schema, frozen=True, omit_defaults=True):
    """How a release differs from the one before. The first of a major adds all."""

    version: str
    added: Mapping[str, Meaning] = {}
    changed: Mapping[str, Meaning] = {}
    removed: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.numbers) != 3:
            raise ValueError(f"the version {self.version!r} must have three numbers")

    @property
    def numbers(self) -> Version:
        return tuple(map(int, self.version.split(".")))


class History(Schema, frozen=True):
    # Globs of macros that only tell which release the header is.
    version_macros: tuple[str, ...] = ()
    releases: tuple[Delta, ...] = ()  # Oldest first.

    def leading_to(self, version: Version) -> list[Delta]:
        """Another major version is another library, which the loaders refuse."""
        ours = (each for each in self.releases if each.numbers[:1] == version[:1])
        return [each for each in ours if each.numbers <= version]

    def delta_of(self, api: ir.Api) -> Delta:
        """How an API differs from the newest release that is recorded before it."""
        before: dict[str, Meaning] = {}
        for delta in self.leading_to(api.version):
            before |= {**delta.added, **delta.changed}
            for name in delta.removed:
                before.pop(name, None)
        now = {each.name: self.meaning(each) for each in dated_items(api)}
        return Delta(
            version=".".join(map(str, api.version)),
            added={name: now[name] for name in now if name not in before},
            changed={n: now[n] for n in now if before.get(n, now[n]) != now[n]},
            removed=tuple(sorted(before.keys() - now.keys() - api.excluded)),
        )

    def meaning(self, item: ir.Item) -> Meaning:
        """What compiled code depends on. It is the same on every 64-bit platform."""
        match item:
            case ir.Constant() if matches(item.name, self.version_macros):
                return "version"
            case ir.Enumerator(value=value) | ir.Constant(value=int(value)):
                return value
            case ir.Enum():
                return "enum"
            case ir.Function(returns=returns, parameters=parameters):
                return digest([returns, *(each.type for each in parameters)])[:8]
        return digest(item, "doc", "deprecated", "spelling")[:8]

    def dumps(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=1).decode() + "\n"


def dated_items(api: ir.Api) -> list[ir.Item]:
    """Opaque structs and aliases go by what names them, and CUDA's types by CUDA."""
    foreign = {each.name for each in api.types if each.foreign}
    own = [each for each in api.declarations if each.name not in foreign]
    members = [e for each in own if isinstance(each, ir.Enum) for e in each.enumerators]
    return [*(e for e in own if not isinstance(e, ir.Opaque | ir.Alias)), *members]


@cache
def read_history(path: Path) -> History:
    try:
        return msgspec.json.decode(path.read_text("utf-8-sig"), type=History)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, msgspec.DecodeError) as error:
        raise InputError(f"{path} is not a history of releases: {error}") from error
