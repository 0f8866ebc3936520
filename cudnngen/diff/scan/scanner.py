"""Where the user's code meets a change."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from cudnngen import ir
from cudnngen.diff.changes import Change, Scan, Use
from cudnngen.diff.scan.mentions import mentions
from cudnngen.diff.scan.source_files import is_generated
from cudnngen.diff.scan.tokens import SUFFIXES
from cudnngen.diff.scan.watched_names import Watch, watches_by_name
from cudnngen.errors import warn

# A library's names share a few prefixes, which are fast to search for.
PREFIX_LENGTH = 5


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
