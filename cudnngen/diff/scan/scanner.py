"""Where the user's code meets a change."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cudnngen import ir
from cudnngen.diff.changes import Change, Scan, Use
from cudnngen.diff.scan.mentions import Mention, mentions
from cudnngen.diff.scan.source_files import is_generated
from cudnngen.diff.scan.tokens import SUFFIXES
from cudnngen.diff.type_pairing import is_tag
from cudnngen.errors import warn
from cudnngen.ir.c_syntax import original_spelling

# A library's names share a few prefixes, which are fast to search for.
PREFIX_LENGTH = 5
# A string that is given to one of these names a symbol.
LOOKUPS = {"dlsym", "dlvsym", "GetProcAddress", "getattr", "get"}


@dataclass(frozen=True)
class Watch:
    change: Change
    # A common word, such as a field `time`, counts only in a file with one of these.
    context: Sequence[bytes]

    def applies_to(self, content: bytes) -> bool:
        return not self.context or any(each in content for each in self.context)

    def met_by(self, mention: Mention) -> Change | None:
        """The change, with only the details that affect this mention."""
        if self.change.entity == "field" and not mention.is_member:
            return None
        if mention.is_quoted and mention.argument_of not in LOOKUPS:
            return None
        details = tuple(
            each
            for each in self.change.details
            if each.effect.severity != "compatible"
            and (each.keyword is None or each.keyword in mention.keywords)
        )
        return replace(self.change, details=details) if details else None


class Scanner:
    def __init__(
        self, old: ir.Api, changes: Iterable[Change], guards: Collection[str]
    ) -> None:
        self.guards = guards
        self.watches = watches_by_name(old, changes)
        prefixes = sorted({name[:PREFIX_LENGTH] for name in self.watches})
        self.candidate = re.compile(rf"(?:{'|'.join(prefixes)})\w*".encode())

    def scan(self, files: Sequence[Path]) -> Scan:
        to_read = files if self.watches else ()
        return Scan(len(files), [use for path in to_read for use in self.uses_in(path)])

    def watches_for(self, content: bytes) -> dict[str, list[Watch]]:
        """Lexing is slow, and most files hold none of the names."""
        found: dict[str, list[Watch]] = {}
        for word in map(bytes.decode, set(self.candidate.findall(content))):
            for watch in self.watches.get(word, ()):
                if watch.applies_to(content):
                    found.setdefault(word, []).append(watch)
        return found

    def uses_in(self, path: Path) -> list[Use]:
        content = path.read_bytes()
        if b"\0" in content[:100]:
            warn(f"{path} is not scanned: it is UTF-16 or binary; save it as UTF-8")
            return []
        watches = self.watches_for(content)
        if not watches or is_generated(content):
            return []
        language = SUFFIXES[path.suffix.lower()]
        text = path.read_text("utf-8-sig", errors="replace")
        uses: dict[tuple[int, str], Use] = {}
        for mention in mentions(text, language, watches, self.guards):
            met = (each.met_by(mention) for each in watches[mention.name])
            if changes := tuple(filter(None, met)):
                must_edit = any(language in each.effect.source for each in changes)
                # Code that looks a symbol up by name is usually ready not to find it.
                is_breaking = must_edit and not mention.is_quoted
                use = Use(
                    name=mention.name,
                    file=path.as_posix(),
                    line=mention.line,
                    column=mention.column,
                    language=language,
                    severity="breaking" if is_breaking else "warning",
                    guarded=mention.is_guarded,
                    changes=changes,
                )
                uses.setdefault((use.line, use.name), use)
        return list(uses.values())


def watches_by_name(old: ir.Api, changes: Iterable[Change]) -> dict[str, list[Watch]]:
    watches: dict[str, list[Watch]] = {}
    for change in filter(concerns_code, changes):
        watch = Watch(change, [each.encode() for each in context(old, change)])
        watches.setdefault(change.name, []).append(watch)
    return watches


def concerns_code(change: Change) -> bool:
    is_quiet = change.severity == "compatible" or change.kind == "added"
    return not is_quiet and change.entity != "library" and change.name.isidentifier()


def context(api: ir.Api, change: Change) -> set[str]:
    if change.entity == "field" and change.parent:
        return names_leading_to(api, change.parent.partition(".")[0])
    tag = api.by_name.get(change.name)
    if is_tag(tag) and api.name.lower() not in change.name.lower():
        related = names_leading_to(api, change.name) - {change.name}
        return {original_spelling(api, change.name), *related}
    return set()


def names_leading_to(api: ir.Api, type_name: str) -> set[str]:
    """A type's names, and those of the types and functions that refer to it."""
    definition = api.definition(ir.Named(type_name))
    names = {type_name, definition.name if definition else type_name}
    for each in api.declarations:
        if names.intersection(ir.needs(each)):
            names.add(each.name)
    return names
