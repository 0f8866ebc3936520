"""What the commands print about an API that they have read."""

from collections.abc import Iterable

from cudnngen.errors import note, warn
from cudnngen.ir import Api, Skipped
from cudnngen.sources import Loaded

NOTICE_BYTES = 2000


def warn_skipped(skipped: Iterable[Skipped]) -> None:
    for line in dict.fromkeys(map(str, skipped)):
        warn(line)


def note_copied_comments(sources: Iterable[Loaded]) -> None:
    if any(map(holds_nvidia_comments, sources)):
        note(
            "note: NVIDIA's comment text is copied into the output, under NVIDIA's "
            "licence; --no-docs leaves it out"
        )


def holds_nvidia_comments(loaded: Loaded) -> bool:
    items = (*loaded.api.declarations, *loaded.api.enumerators)
    if not any(each.doc for each in items):
        return False
    if loaded.profile.proprietary or loaded.header is None:
        return loaded.profile.proprietary
    with loaded.header.path.open("rb") as file:
        return b"NVIDIA" in file.read(NOTICE_BYTES)


def contents(api: Api) -> str:
    counts = {
        "function": len(api.functions),
        "enum": sum(not each.foreign for each in api.enums),
        "struct": sum(not each.foreign for each in api.records),
        "constant": len(api.constants),
        "macro": len(api.macros),
    }
    return ", ".join(f"{n} {kind}{'s' * (n != 1)}" for kind, n in counts.items() if n)
