"""Where code names a declaration that has changed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from cudnngen import ir
from cudnngen.diff.changes import Change
from cudnngen.diff.effects import Severity
from cudnngen.diff.scan.definitions import TAGS, definition_at
from cudnngen.diff.scan.directives import INCLUDES
from cudnngen.diff.scan.findings import Cursor, Finding
from cudnngen.diff.scan.pasting import Pasting
from cudnngen.diff.scan.project import Project
from cudnngen.diff.scan.source_text import SourceText, Span, last_word
from cudnngen.diff.scan.syntaxes import CYTHON, PYTHON, RUST, C
from cudnngen.diff.scan.upgrade import Upgrade
from cudnngen.diff.type_pairing import is_tag
from cudnngen.ir.c_syntax import original_spelling

# A string that is given to one of these names a symbol.
LOOKUPS = {"dlsym", "dlvsym", "GetProcAddress", "getattr", "get"}
SHOWS = re.compile("print|puts|log|warn|err", re.IGNORECASE)
PROSE = ("error", "warning", "pragma", *INCLUDES)
DIRECTIVE = re.compile(r"\s*#\s*(\w+)")
PROBE = re.compile(r"(?:\bdefined[\s(]*|#\s*(?:el)?ifn?def\s+)\Z")
LINK_NAME = re.compile(r"\blink_name\s*=\Z")  # In Rust.
KEYWORD = re.compile(r"(\w+)\s*=(?!=)")
ASSIGNED_NUMBER = re.compile(r"(?::[^=\n]+)?=\s*(\d{1,19})\b")


@dataclass(frozen=True)
class Watch:
    change: Change
    # A common word, such as a field `time`, counts only in a file with one of these.
    context: Sequence[str]

    def applies_to(self, text: str) -> bool:
        return not self.context or any(each in text for each in self.context)

    def met_at(self, source: SourceText, start: int, end: int) -> Change | None:
        """The change, with only the details that affect this place."""
        is_field = self.change.entity == "field"
        if is_field and not source.before(start).endswith((".", "->")):
            return None
        details = tuple(
            each
            for each in self.change.details
            if each.effect.severity != "compatible"
            and (each.keyword is None or each.keyword in keywords(source, end))
        )
        if details == self.change.details:
            return self.change
        return replace(self.change, details=details) if details else None


class NameUses:
    def __init__(
        self, upgrade: Upgrade, changes: Iterable[Change], project: Project
    ) -> None:
        self.upgrade = upgrade
        self.watches: dict[str, list[Watch]] = {}
        for change in filter(concerns_code, changes):
            watch = Watch(change, sorted(context(upgrade.old.api, change)))
            self.watches.setdefault(change.name, []).append(watch)
        self.pasting = Pasting(project, self.watches)

    def find(self, cursor: Cursor, words: set[str]) -> Iterator[Finding]:
        source = cursor.source
        watched = {
            name: applying
            for name in words & self.watches.keys()
            if (
                applying := [w for w in self.watches[name] if w.applies_to(source.text)]
            )
        }
        for word in self.upgrade.words_in(source, watched) if watched else ():
            met = (each.met_at(source, *word.span()) for each in watched[word[0]])
            if changes := tuple(filter(None, met)):
                yield from self.in_code(cursor, Span(*word.span()), changes)
        for string in source.layers.strings if watched else ():
            for word in self.upgrade.word.finditer(source.text, *string):
                if word[0] in watched:
                    changes = tuple(each.change for each in watched[word[0]])
                    yield from self.in_string(cursor, string, word, changes)
        for offset, name in self.pasting.names_in(source):
            if name in self.watches and not cursor.new(offset).has_own(name):
                changes = tuple(each.change for each in self.watches[name])
                note = "a macro builds this name with ##"
                yield Finding(offset, name, severity(source, changes), changes, note)

    def in_code(
        self, cursor: Cursor, word: Span, changes: tuple[Change, ...]
    ) -> Iterator[Finding]:
        source, name = cursor.source, changes[0].name
        found = Finding(word.start, name, severity(source, changes), changes)
        directive = directive_around(source, word.start)
        if directive in PROSE:
            return
        if directive.startswith(("if", "elif")):
            yield in_condition(source, found)
        elif definition_at(source, *word) and changes[0].entity != "field":
            yield from as_definition(source, word, found)
        elif changes[0].kind == "removed" and cursor.new(word.start).has_own(name):
            return
        elif is_incomplete_type(source, word):
            note = "C takes the tag for a type of your own"
            yield found._replace(severity="warning", note=note)
        else:
            yield found

    def in_string(
        self,
        cursor: Cursor,
        string: Span,
        word: re.Match[str],
        changes: tuple[Change, ...],
    ) -> Iterator[Finding]:
        source, change = cursor.source, changes[0]
        if change.entity == "field" or source.code[word.start()] != " ":
            return
        text = source.text[string.start : string.end]
        found = Finding(word.start(), word[0], "warning", changes)
        if text.strip("\"'").removesuffix("\\0") != word[0]:
            is_call = source.text.startswith("(", word.end())
            is_code = is_call and ("\n" in text or ");" in text)
            if is_code and not source.text[word.start() - 1].isalnum():
                yield found._replace(note="this string looks like code")
        elif is_name_for_c(source, string):
            if not cursor.new(word.start()).has_own(word[0]):
                yield found._replace(severity=severity(source, changes))
        elif source.callee_around(string.start) in LOOKUPS:
            # Code that looks a symbol up by name is usually ready not to find it.
            yield found
        elif self.may_be_looked_up(source, string, change):
            yield found._replace(note="this string may be used to look it up")

    def may_be_looked_up(
        self, source: SourceText, string: Span, change: Change
    ) -> bool:
        """A lost function's name in a table, or given to a loader of the project's."""
        is_lost = (change.kind, change.entity) == ("removed", "function")
        is_passed = source.before(string.start).endswith(tuple("([{,"))
        is_shown = SHOWS.search(source.callee_around(string.start) or "")
        is_theirs = self.upgrade.is_named_in(change.name)
        return is_lost and is_theirs and is_passed and not is_shown


def is_name_for_c(source: SourceText, string: Span) -> bool:
    """As in Cython's `int run "cudnnRun"()` and Rust's `#[link_name = "cudnnRun"]`."""
    before = source.before(string.start)
    if source.syntax is CYTHON:
        return last_word(before) not in ("", "return", "in")
    return source.syntax is RUST and bool(LINK_NAME.search(before))


def severity(source: SourceText, changes: Sequence[Change]) -> Severity:
    must_edit = any(source.syntax.language in each.effect.source for each in changes)
    return "breaking" if must_edit else "warning"


def directive_around(source: SourceText, offset: int) -> str:
    if source.syntax is not C:
        return ""
    found = DIRECTIVE.match(source.code, *source.line_around(offset))
    return found[1] if found else ""


def in_condition(source: SourceText, found: Finding) -> Finding:
    if PROBE.search(source.code[source.line_around(found.offset).start : found.offset]):
        return found._replace(is_guarded=True)
    if found.changes[0].kind == "removed" and found.changes[0].entity != "macro":
        return found._replace(severity="warning", note="#if now reads it as 0")
    return found


def as_definition(source: SourceText, word: Span, found: Finding) -> Iterator[Finding]:
    """A definition of the project's own matters only if it copies what has changed."""
    changed = tuple(each for each in found.changes if each.kind == "changed")
    number = ASSIGNED_NUMBER.match(source.after(word.end))
    stale = {detail.old for each in changed for detail in each.details}
    # In C, such a copy is a stub for a build without the library.
    if number and int(number[1]) in stale and source.syntax is not C:
        yield found._replace(severity="breaking", note="this copy has the old value")
    elif changed:
        yield found._replace(changes=changed)


def is_incomplete_type(source: SourceText, word: Span) -> bool:
    is_tagged = last_word(source.before(word.start)) in TAGS - {"enum"}
    is_unsized = source.after(word.end).startswith(("*", ";"))
    return source.syntax is C and is_tagged and is_unsized


def keywords(source: SourceText, function_end: int) -> set[str]:
    """The arguments that a Python call names."""
    if source.syntax is not PYTHON or not source.after(function_end).startswith("("):
        return set()
    opening = source.code.index("(", function_end)
    end = source.past_closing(opening)
    named = KEYWORD.finditer(source.code, opening, end)
    return {
        e[1]
        for e in named
        if source.opening_around(e.start(), end - opening) == opening
    }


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
